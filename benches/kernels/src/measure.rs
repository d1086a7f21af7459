//! Interleaved timing.

use llspec_bench::contenders::{self, Contender, Role};
use llspec_bench::kernels::{HEADLINE, Kernel, Workload};
use std::time::Instant;

/// The least length of one sample, in seconds.
const SAMPLE: f64 = 100e-6;

pub struct Results {
    pub kernel: &'static Kernel,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub contender: Contender,
    /// GB/s of input, at each of the kernel's sizes.
    pub speeds: Vec<f64>,
}

impl Results {
    /// Contenders take turns, so that a change of clock speed reaches all of them.
    /// Each keeps its best sample, because other work on the machine only ever slows one down.
    pub fn measure(kernel: &'static Kernel, rounds: usize) -> Self {
        let row = |contender| Row { contender, speeds: vec![0.0; kernel.sizes.len()] };
        let mut rows: Vec<Row> = contenders::of(kernel).into_iter().map(row).collect();
        let mut workloads: Vec<_> = kernel.sizes.iter().map(|&size| Workload::new(kernel, size)).collect();
        for _ in 0..rounds {
            for (column, (workload, &size)) in workloads.iter_mut().zip(kernel.sizes).enumerate() {
                for Row { contender, speeds } in &mut rows {
                    let calls = 1 + (SAMPLE * speeds[column] * 1e9) as usize / size;
                    let start = Instant::now();
                    (0..calls).for_each(|_| workload.run(contender.function));
                    speeds[column] =
                        speeds[column].max((calls * size) as f64 / start.elapsed().as_nanos() as f64);
                }
            }
        }
        Self { kernel, rows }
    }

    /// The fastest variant, its twin and the fastest peer, at the headline size: their names and speeds.
    pub fn headline(&self) -> [(&str, f64); 3] {
        let column = self.kernel.sizes.iter().position(|&size| size == HEADLINE).unwrap();
        let speed = |row: usize| self.rows[row].speeds[column];
        let fastest = |role| {
            let rows = (0..self.rows.len()).filter(|&row| self.rows[row].contender.role == role);
            rows.max_by(|&a, &b| speed(a).total_cmp(&speed(b))).unwrap()
        };
        let variant = fastest(Role::Llspec);
        [variant, variant + 1, fastest(Role::Peer)].map(|row| (&*self.rows[row].contender.name, speed(row)))
    }
}
