//! What both benchmarks need.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The least time that one call took, in nanoseconds, over batches that last for about `total`.
pub fn fastest<T>(total: Duration, mut call: impl FnMut() -> T) -> f64 {
    let mut batch = |count: u32| {
        let start = Instant::now();
        (0..count).for_each(|_| drop(black_box(call())));
        start.elapsed()
    };
    let mut count = 1;
    while batch(count) < Duration::from_micros(200) {
        count *= 2;
    }
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < total {
        best = best.min(batch(count));
    }
    best.as_secs_f64() * 1e9 / f64::from(count)
}

/// The same numbers on every run.
pub fn random(seed: u64) -> impl Iterator<Item = u64> {
    let next = |&x: &u64| Some((x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).wrapping_add(1));
    std::iter::successors(Some(seed), next).skip(2).map(|x| x ^ x >> 32)
}
