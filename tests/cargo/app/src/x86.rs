//! Vectors as arguments, code that detects features itself, and assembly.

use llspec_rt::{has_feature, multiversion, variant_name, vector_bits};
use std::arch::x86_64::{__m256, _mm256_add_ps};
use std::hint::black_box;
use std::mem::transmute;

/// rustc turns the parameters of both into vectors by value, which only the second takes in `ymm` registers.
#[multiversion]
fn plain(left: __m256, right: __m256) -> __m256 {
    // SAFETY: the types have one size, and any bits are valid.
    let [left, right] = unsafe { transmute::<[__m256; 2], [[f32; 8]; 2]>([left, right]) };
    // SAFETY: as above.
    unsafe { transmute::<[f32; 8], __m256>(std::array::from_fn(|i| left[i] + right[7 - i])) }
}

#[multiversion]
#[target_feature(enable = "avx")]
fn with_avx(left: __m256, right: __m256) -> __m256 {
    _mm256_add_ps(left, right)
}

#[inline(never)]
#[target_feature(enable = "avx")]
fn call_with_avx(left: __m256, right: __m256) -> __m256 {
    with_avx(_mm256_add_ps(left, left), right)
}

#[unsafe(naked)]
extern "sysv64" fn twice(value: u32) -> u32 {
    std::arch::naked_asm!("lea eax, [rdi + rdi]", "ret")
}

#[multiversion]
fn detected(value: u32) -> (u32, &'static str) {
    assert_eq!(has_feature!("avx2"), vector_bits() >= 256);
    (twice(value) + u32::from(is_x86_feature_detected!("avx2")), variant_name())
}

#[multiversion]
fn undetected() -> bool {
    is_x86_feature_detected!("sha")
}

pub fn run() {
    // SAFETY: the types have one size, and any bits are valid.
    let vector =
        |first: f32| unsafe { transmute::<[f32; 8], __m256>(std::array::from_fn(|i| first * i as f32)) };
    let (left, right) = (vector(black_box(1.5)), vector(black_box(100.0)));
    println!("vectors {:?}", plain(left, right));
    if is_x86_feature_detected!("avx") {
        // SAFETY: the CPU has AVX.
        println!("vectors {:?}", unsafe { call_with_avx(left, right) });
    }
    assert_eq!(undetected(), is_x86_feature_detected!("sha"));
    crate::show("detected", detected(black_box(20)));
}
