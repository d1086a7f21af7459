//! ChaCha20 (RFC 8439) for any lane count, in safe Rust. Each lane makes one block of key stream.
//!
//! ```
//! let mut text = *b"attack at dawn";
//! rust_chacha20::xor_dispatch(&mut text, &[7; 32], &[0; 12], 1);
//! rust_chacha20::xor_dispatch(&mut text, &[7; 32], &[0; 12], 1);
//! assert_eq!(&text, b"attack at dawn");
//! ```
#![no_std]
#![forbid(unsafe_code)]

/// Arrays have room for this many lanes. A variant keeps only those that it uses.
const MOST_LANES: usize = 32;
const BLOCK: usize = 64;
const COUNTER: usize = 12;

type Words = [u32; 16];
type Rows = [[u32; MOST_LANES]; 16];

/// Encrypts or decrypts `text` in place. The counter wraps at 2^32.
#[llspec_rt::specialize]
pub fn xor(#[index] lanes: usize, text: &mut [u8], key: &[u8; 32], nonce: &[u8; 12], counter: u32) {
    let mut state = [0; 16];
    let bytes = [&b"expand 32-byte k"[..], key, &counter.to_le_bytes(), nonce];
    for (word, bytes) in state.iter_mut().zip(bytes.iter().flat_map(|bytes| bytes.as_chunks().0)) {
        *word = u32::from_le_bytes(*bytes);
    }
    xor_from(lanes, text, &mut state);
}

#[llspec_rt::specialize(no_dispatch)]
fn xor_from(#[index] lanes: usize, mut text: &mut [u8], state: &mut Words) {
    let mut stream = [[0; 16]; MOST_LANES];
    while text.len() > lanes / 2 * BLOCK {
        blocks(lanes, &mut stream, state);
        state[COUNTER] = state[COUNTER].wrapping_add(lanes as u32);
        let (now, rest) = text.split_at_mut(text.len().min(lanes * BLOCK));
        apply(now, stream.as_flattened());
        text = rest;
    }
    // What is left fits in half of the lanes.
    if lanes > 1 && !text.is_empty() {
        xor_from(lanes / 2, text, state);
    }
}

#[llspec_rt::inline]
fn apply(text: &mut [u8], stream: &[u32]) {
    let (words, tail) = text.as_chunks_mut();
    for (word, key) in words.iter_mut().zip(stream) {
        *word = (u32::from_le_bytes(*word) ^ key).to_le_bytes();
    }
    if let Some(key) = stream.get(words.len()) {
        tail.iter_mut().zip(key.to_le_bytes()).for_each(|(byte, key)| *byte ^= key);
    }
}

/// Makes `lanes` blocks of key stream.
#[llspec_rt::specialize(no_dispatch)]
fn blocks(#[index] lanes: usize, stream: &mut [Words; MOST_LANES], state: &Words) {
    let start =
        |word: usize, lane: usize| state[word].wrapping_add(if word == COUNTER { lane as u32 } else { 0 });
    let mut x: Rows = [[0; MOST_LANES]; 16];
    for (word, row) in x.iter_mut().enumerate() {
        for (lane, value) in row[..lanes].iter_mut().enumerate() {
            *value = start(word, lane);
        }
    }
    for _ in 0..10 {
        double_round(lanes, &mut x);
    }
    for (word, row) in x.iter().enumerate() {
        for lane in 0..lanes {
            stream[lane][word] = row[lane].wrapping_add(start(word, lane));
        }
    }
}

#[llspec_rt::inline]
fn double_round(#[index] lanes: usize, x: &mut Rows) {
    quarter_round(lanes, x, 0, 4, 8, 12);
    quarter_round(lanes, x, 1, 5, 9, 13);
    quarter_round(lanes, x, 2, 6, 10, 14);
    quarter_round(lanes, x, 3, 7, 11, 15);
    quarter_round(lanes, x, 0, 5, 10, 15);
    quarter_round(lanes, x, 1, 6, 11, 12);
    quarter_round(lanes, x, 2, 7, 8, 13);
    quarter_round(lanes, x, 3, 4, 9, 14);
}

#[llspec_rt::inline]
fn quarter_round(#[index] lanes: usize, x: &mut Rows, a: usize, b: usize, c: usize, d: usize) {
    line(lanes, x, a, b, d, 16);
    line(lanes, x, c, d, b, 12);
    line(lanes, x, a, b, d, 8);
    line(lanes, x, c, d, b, 7);
}

#[llspec_rt::inline]
#[expect(clippy::needless_range_loop, reason = "one index serves three rows")]
fn line(#[index] lanes: usize, x: &mut Rows, a: usize, b: usize, d: usize, bits: u32) {
    for i in 0..lanes {
        x[a][i] = x[a][i].wrapping_add(x[b][i]);
        x[d][i] = (x[d][i] ^ x[a][i]).rotate_left(bits);
    }
}
