//! A primitive step that builds a table for each lane count.

/// Stands for `const uint32_t *powers(uint32_t base, unsigned highest)`, which counts down to `base^0`.
#[llspec_plugin::step]
fn powers(base: u32, highest: u32) -> Vec<u32> {
    (0..=highest).rev().map(|exponent| base.wrapping_pow(exponent)).collect()
}
