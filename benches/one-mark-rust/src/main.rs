//! Prints each kernel's name, its time in nanoseconds and a hash of its result, for a count of elements.

mod kernels;

use kernels::*;
use one_mark_rust::{fastest, random};
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::time::Duration;

fn report<T: Debug>(name: &str, kernel: impl Fn() -> T) {
    let mut hasher = DefaultHasher::new();
    format!("{:?}", kernel()).hash(&mut hasher);
    println!("{name} {:.1} {:x}", fastest(Duration::from_millis(8), kernel), hasher.finish());
}

/// Hides the arguments from the optimizer.
macro_rules! measure {
    ($($kernel:ident($($argument:expr),*);)*) => {$(
        report(stringify!($kernel), || $kernel($(black_box($argument)),*));
    )*};
}

fn main() {
    let number = |position| std::env::args().nth(position).and_then(|word| word.parse::<usize>().ok());
    let count = number(1).expect("a count");
    // Each round shifts the heap, or one build might get buffers on cache lines by luck, and another never.
    let _padding = black_box(vec![1u8; 1024 + 16 * number(2).unwrap_or(0)]);
    let codes: Vec<u64> = random(1).take(count).collect();
    let query: Vec<u64> = random(2).take(16).collect();
    let words = [3, 4].map(|seed| Vec::from_iter(random(seed).take(count).map(|x| x as u32)));
    let bytes = [5, 6].map(|seed| Vec::from_iter(random(seed).take(count).flat_map(u64::to_le_bytes)));
    let samples: Vec<f32> = random(7).take(count).map(|x| f32::from(x as i16) / 1000.0).collect();
    let members = |seed| random(seed).take(count * 16).map(move |x| (x >> 8) as usize % (count * 64));
    let sets = [8, 9].map(|seed| members(seed).collect());
    let bitmaps = [8, 9].map(|seed| members(seed).map(|member| member as u32).collect());
    let stages: [Box<dyn Stage>; 3] =
        [Box::new(Gain(0.03)), Box::new(Shape([-0.3, 0.0, 1.0, 0.0])), Box::new(Limit(0.6))];
    let scaled = Expression::Scale(Expression::Column.into(), 1.8, 32.0);
    let expression = Expression::Larger(Expression::Floor(scaled.into()).into(), Expression::Column.into());
    measure! {
        nearest(&codes, &query);
        quantize(&samples, 0.3);
        rank(&codes, query[0]);
        best_matches(&codes, &query);
        checksum(&words[0], &words[1]);
        evaluate(&expression, &samples);
        process(&stages, &samples);
        bit_errors(&bytes[0], &bytes[1]);
        overlap(&bitmaps[0], &bitmaps[1]);
        jaccard(&sets[0], &sets[1]);
        adler(&bytes[0]);
    }
}
