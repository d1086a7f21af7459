//! A tactic that emits a sorting network of exactly `count` elements.

use llspec_plugin::{Builder, Term};

/// Stands for `void sort_network(int32_t *values, unsigned count)`.
#[llspec_plugin::tactic]
fn sort_network(b: &mut Builder, values: Term, count: u32) {
    if count < 2 {
        return;
    }
    let ty = format!("<{count} x i32>");
    let mut vector = b.load(&ty, values);
    for partners in layers(count) {
        let swapped = b.shuffle(vector, vector, partners.iter().copied());
        let low = b.intrinsic(&ty, "smin", &[vector, swapped]);
        let high = b.intrinsic(&ty, "smax", &[vector, swapped]);
        let pick = |(lane, partner)| if lane < partner { lane } else { count + lane };
        vector = b.shuffle(low, high, (0..).zip(partners).map(pick));
    }
    b.store(values, vector);
}

/// Batcher's merge exchange, for any count. A layer says which lane each lane is compared with.
fn layers(count: u32) -> Vec<Vec<u32>> {
    let top = count.next_power_of_two().ilog2();
    let mut layers = Vec::new();
    for bit in (0..top).rev() {
        let run = 1 << bit;
        let merges = (bit + 1..top).rev().map(|far| ((1 << far) - run, run));
        for (distance, side) in [(run, 0)].into_iter().chain(merges) {
            let mut partners: Vec<u32> = (0..count).collect();
            for lane in (0..count - distance).filter(|lane| lane & run == side) {
                partners.swap(lane as usize, (lane + distance) as usize);
            }
            layers.push(partners);
        }
    }
    layers
}
