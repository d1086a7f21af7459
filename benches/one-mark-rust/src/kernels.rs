//! Ordinary Rust. Nothing here is written for a vectorizer, and only the entries have an attribute.

use fixedbitset::FixedBitSet;
use roaring::RoaringBitmap;
use std::collections::BinaryHeap;

macro_rules! entries {
    ($($entry:item)*) => {$(
        #[cfg_attr(feature = "llspec", llspec_rt::multiversion)]
        #[cfg_attr(feature = "peer", multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512cd+avx512dq+avx512vl+avx2+fma+bmi1+bmi2+lzcnt+popcnt",
            "x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt",
            "x86_64+sse4.2+popcnt",
        )))]
        $entry
    )*};
}

entries! {
    /// Iterator adapters: the code that is nearest to the query.
    pub fn nearest(codes: &[u64], query: &[u64]) -> Option<(usize, u32)> {
        codes.chunks_exact(query.len()).map(|code| distance(code, query)).enumerate().min_by_key(|pair| pair.1)
    }

    /// A closure inside `collect`.
    pub fn quantize(samples: &[f32], step: f32) -> Vec<f32> {
        samples.iter().map(|sample| (sample / step).round() * step).collect()
    }

    /// A closure inside std's sort.
    pub fn rank(hashes: &[u64], query: u64) -> Vec<u64> {
        let mut ranked = hashes.to_vec();
        ranked.sort_unstable_by_key(|hash| (hash ^ query).count_ones());
        ranked
    }

    /// A collection of std's: the ten best matches.
    pub fn best_matches(codes: &[u64], query: &[u64]) -> Vec<u32> {
        let mut best = BinaryHeap::new();
        for code in codes.chunks_exact(query.len()) {
            best.push(distance(code, query));
            if best.len() > 10 {
                best.pop();
            }
        }
        best.into_sorted_vec()
    }

    /// Recursion: a sum that is split in halves.
    pub fn checksum(words: &[u32], weights: &[u32]) -> u32 {
        weighted(words, weights)
    }

    /// Recursion over a tree of expressions.
    pub fn evaluate(expression: &Expression, column: &[f32]) -> Vec<f32> {
        expression.over(column)
    }

    /// `dyn` calls.
    pub fn process(stages: &[Box<dyn Stage>], samples: &[f32]) -> Vec<f32> {
        let mut samples = samples.to_vec();
        stages.iter().for_each(|stage| stage.apply(&mut samples));
        samples
    }

    /// A loop in the crate `hamming`.
    pub fn bit_errors(sent: &[u8], received: &[u8]) -> u64 {
        hamming::distance(sent, received)
    }

    /// Loops in the crate `roaring`.
    pub fn overlap(left: &RoaringBitmap, right: &RoaringBitmap) -> (u64, u64) {
        (left.intersection_len(right), (left | right).len())
    }

    /// Loops in the crate `fixedbitset`.
    pub fn jaccard(left: &FixedBitSet, right: &FixedBitSet) -> (usize, usize) {
        (left.intersection_count(right), left.union_count(right))
    }

    /// A loop in the crate `adler2`.
    pub fn adler(bytes: &[u8]) -> u32 {
        adler2::adler32_slice(bytes)
    }
}

fn distance(left: &[u64], right: &[u64]) -> u32 {
    left.iter().zip(right).map(|(left, right)| (left ^ right).count_ones()).sum()
}

fn weighted(words: &[u32], weights: &[u32]) -> u32 {
    if words.len() <= 512 {
        return words
            .iter()
            .zip(weights)
            .fold(0, |sum, (word, weight)| sum.wrapping_add(word.wrapping_mul(*weight)));
    }
    let half = words.len() / 2;
    weighted(&words[..half], &weights[..half]).rotate_left(1) ^ weighted(&words[half..], &weights[half..])
}

pub enum Expression {
    Column,
    Floor(Box<Self>),
    Scale(Box<Self>, f32, f32),
    Larger(Box<Self>, Box<Self>),
}

impl Expression {
    fn over(&self, column: &[f32]) -> Vec<f32> {
        match self {
            Self::Column => column.to_vec(),
            Self::Floor(inner) => inner.over(column).into_iter().map(f32::floor).collect(),
            Self::Scale(inner, by, plus) => {
                inner.over(column).into_iter().map(|x| x.mul_add(*by, *plus)).collect()
            }
            Self::Larger(left, right) => {
                left.over(column).into_iter().zip(right.over(column)).map(|(a, b)| a.max(b)).collect()
            }
        }
    }
}

pub trait Stage {
    fn apply(&self, samples: &mut [f32]);
}

pub struct Gain(pub f32);
pub struct Shape(pub [f32; 4]);
pub struct Limit(pub f32);

impl Stage for Gain {
    fn apply(&self, samples: &mut [f32]) {
        samples.iter_mut().for_each(|sample| *sample *= self.0);
    }
}

impl Stage for Shape {
    fn apply(&self, samples: &mut [f32]) {
        for sample in samples {
            *sample = self.0.iter().fold(0.0, |sum: f32, &term| sum.mul_add(*sample, term));
        }
    }
}

impl Stage for Limit {
    fn apply(&self, samples: &mut [f32]) {
        samples.iter_mut().for_each(|sample| *sample = sample.clamp(-self.0, self.0));
    }
}
