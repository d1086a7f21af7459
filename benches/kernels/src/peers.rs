//! The peers that are crates, behind the signatures of the kernels.
//!
//! SAFETY: each function trusts its pointers and lengths as the C kernel does.

use crate::kernels::Function;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use std::slice::{from_raw_parts, from_raw_parts_mut};

/// The crate that does an entry's job.
pub fn of(entry: &str) -> Option<(&'static str, Function)> {
    Some(match entry {
        "chacha20_xor" => ("RustCrypto", chacha20_xor as Function),
        "blake3_chunks" => ("blake3", blake3_chunks as Function),
        "base64_encode" => ("base64-simd", base64_encode as Function),
        "find_byte" => ("memchr", find_byte as Function),
        _ => return None,
    })
}

unsafe extern "C" fn chacha20_xor(
    out: *mut u8,
    text: *const u8,
    length: usize,
    key: &[u8; 32],
    nonce: &[u8; 12],
    counter: u32,
) {
    let mut cipher = chacha20::ChaCha20::new_from_slices(key, nonce).unwrap();
    cipher.seek(64 * u64::from(counter));
    unsafe { cipher.apply_keystream_b2b(from_raw_parts(text, length), from_raw_parts_mut(out, length)) };
}

/// The crate's own assembly for this one step.
unsafe extern "C" fn blake3_chunks(values: *mut u8, chunks: *const [u8; 1024], count: usize, counter: u64) {
    const START: [u32; 8] =
        [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
    let (chunks, values) = unsafe { (from_raw_parts(chunks, count), from_raw_parts_mut(values, 32 * count)) };
    let chunks: Vec<_> = chunks.iter().collect();
    let platform = blake3::platform::Platform::detect();
    platform.hash_many(&chunks, &START, counter, blake3::IncrementCounter::Yes, 0, 1, 2, values);
}

unsafe extern "C" fn base64_encode(out: *mut u8, text: *const u8, length: usize) {
    let (out, text) =
        unsafe { (from_raw_parts_mut(out, length.div_ceil(3) * 4), from_raw_parts(text, length)) };
    let _ = base64_simd::STANDARD.encode(text, base64_simd::Out::from_slice(out));
}

unsafe extern "C" fn find_byte(text: *const u8, length: usize, byte: u8) -> usize {
    memchr::memchr(byte, unsafe { from_raw_parts(text, length) }).unwrap_or(length)
}
