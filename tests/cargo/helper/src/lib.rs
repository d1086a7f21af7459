//! A dependency. Each function tells which variant it was compiled for.
#![forbid(unsafe_code)]

use llspec_rt::variant_name;
use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};

pub type Answer = (u32, &'static str);

/// Neither generic nor inline, so only this crate has its body.
#[inline(never)]
pub fn bits(words: &[u64]) -> Answer {
    (words.iter().map(|word| word.count_ones()).sum(), variant_name())
}

/// ```
/// assert_eq!(helper::marked(&[3, 4]), (3, llspec_rt::variant()));
/// println!("{}", llspec_rt::variant());
/// assert_eq!(llspec_rt::select("x1"), Ok(()));
/// ```
#[llspec_rt::multiversion]
pub fn marked(words: &[u64]) -> Answer {
    bits(words)
}

/// Counts its calls, in state that is private to it.
#[inline(never)]
pub fn count(words: &[u64]) -> (u32, u32, &'static u8) {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    static PLACE: u8 = 7;
    thread_local!(static BITS: Cell<u32> = const { Cell::new(0) });
    BITS.set(BITS.get() + words.iter().map(|word| word.count_ones()).sum::<u32>());
    (CALLS.fetch_add(1, Ordering::Relaxed), BITS.get(), &PLACE)
}

pub trait Measure {
    fn of(&self, words: &[u64]) -> Answer;
}

struct Masked(u64);

impl Measure for Masked {
    fn of(&self, words: &[u64]) -> Answer {
        (words.iter().map(|word| (word & self.0).count_ones()).sum(), variant_name())
    }
}

#[inline(never)]
pub fn masked(mask: u64) -> Box<dyn Measure> {
    Box::new(Masked(mask))
}
