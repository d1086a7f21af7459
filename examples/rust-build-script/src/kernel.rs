//! A crate of its own, which build.rs compiles.
#![no_std]

#[unsafe(no_mangle)]
pub extern "C" fn bits(words: &[u64; 512]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}
