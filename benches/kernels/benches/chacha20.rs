//! ChaCha20 under criterion: each variant, its twin and the peers, in one run.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use llspec_bench::contenders;
use llspec_bench::kernels::{KERNELS, Workload};
use std::time::Duration;

fn chacha20(criterion: &mut Criterion) {
    let kernel = KERNELS.iter().find(|kernel| kernel.file == "chacha20").unwrap();
    let contenders = contenders::of(kernel);
    let mut group = criterion.benchmark_group("chacha20");
    for &size in kernel.sizes {
        let mut workload = Workload::new(kernel, size);
        group.throughput(Throughput::BytesDecimal(size as u64));
        for contender in &contenders {
            let id = BenchmarkId::new(&contender.name, size);
            group.bench_function(id, |bencher| bencher.iter(|| workload.run(contender.function)));
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .nresamples(2000);
    targets = chacha20
}
criterion_main!(benches);
