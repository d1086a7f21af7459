#![forbid(unsafe_code)]

use helper::{Answer, Measure};
use llspec_rt::{multiversion, specialize, variant_name};
use std::hint::black_box;

#[multiversion]
pub fn closure(words: &[u64], mask: u64) -> Answer {
    let mut keyed: Vec<_> = words.iter().map(|word| ((word & mask).count_ones(), variant_name())).collect();
    let mut sorted_in = "";
    keyed.sort_by_key(|pair| {
        sorted_in = variant_name();
        pair.0
    });
    assert_eq!(sorted_in, keyed[0].1);
    keyed[keyed.len() / 2]
}

#[multiversion]
pub fn recursion(words: &[u64]) -> Answer {
    fn halves(words: &[u64]) -> Answer {
        if words.len() < 40 {
            return (words.iter().map(|word| word.count_ones()).sum(), variant_name());
        }
        let (left, right) = words.split_at(words.len() / 2);
        let (left, right) = (halves(left), halves(right));
        (left.0.rotate_left(1) ^ right.0, left.1)
    }
    halves(words)
}

#[multiversion]
pub fn dependency(words: &[u64]) -> Answer {
    helper::bits(words)
}

#[multiversion]
pub fn dynamic(measure: &dyn Measure, words: &[u64]) -> Answer {
    measure.of(words)
}

pub trait Shifted {
    fn of(&self, words: &[u64], by: u8) -> Answer;
}

impl<const N: usize> Shifted for [(); N] {
    fn of(&self, words: &[u64], by: u8) -> Answer {
        (
            words.iter().map(|word| (word >> N << (by & 7)).count_ones()).fold(0, u32::wrapping_add),
            variant_name(),
        )
    }
}

/// More implementations than one call guesses among.
pub fn crowd() -> [&'static dyn Shifted; 10] {
    [&[(); 0], &[(); 1], &[(); 2], &[(); 3], &[(); 4], &[(); 5], &[(); 6], &[(); 7], &[(); 8], &[(); 9]]
}

#[multiversion]
pub fn among_many(measure: &dyn Shifted, words: &[u64], by: u8) -> Answer {
    measure.of(words, by)
}

#[multiversion]
pub fn pointer(measure: fn(&[u64]) -> Answer, words: &[u64]) -> Answer {
    measure(words)
}

#[multiversion]
pub fn count(words: &[u64]) -> (u32, u32, &'static u8) {
    helper::count(words)
}

pub static NAMES: [&str; 2] = ["first", "second"];

#[multiversion]
pub fn first_name() -> &'static str {
    NAMES[0]
}

#[multiversion]
pub fn pick(_guard: std::rc::Rc<()>, words: &[u64], at: usize) -> u64 {
    words[black_box(at)]
}

pub struct Series<'a, T>(pub &'a [T]);

impl<T: Copy + Into<u64>> Series<'_, T> {
    #[multiversion]
    #[inline]
    pub fn largest<const SHIFT: u32>(&self, floor: u32) -> Answer {
        (self.0.iter().map(|&value| (value.into() >> SHIFT) as u32).fold(floor, u32::max), variant_name())
    }

    #[specialize]
    pub fn mixed(&self, (factor, offset): (u32, u32), #[index] lanes: usize) -> Answer {
        let mut sums = [0; 16];
        for chunk in self.0[..256].chunks_exact(lanes) {
            mix(lanes, &mut sums, chunk, factor);
        }
        (sums.into_iter().fold(offset, u32::wrapping_add), variant_name())
    }

    #[specialize(associated)]
    pub fn total(#[index] mut step: u32, values: impl Iterator<Item = T>) -> Answer {
        step /= step.max(1);
        (values.map(|value| value.into() as u32 * step).sum(), variant_name())
    }
}

#[llspec_rt::inline]
fn mix<T: Copy + Into<u64>>(#[index] lanes: usize, sums: &mut [u32], values: &[T], factor: u32) {
    for (sum, &value) in sums[..lanes].iter_mut().zip(&values[..lanes]) {
        *sum = sum.wrapping_add((value.into() as u32).wrapping_mul(factor));
    }
}
