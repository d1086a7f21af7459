//! ChaCha20 (RFC 8439) for any lane count, in safe Rust.
//!
//! Long texts give each lane a block of its own. A text too short to fill the lanes that way gives each block
//! four lanes, one for each column of its 4x4 state.
//!
//! ```
//! let mut text = *b"attack at dawn";
//! rust_chacha20::xor_dispatch(&mut text, &[7; 32], &[0; 12], 1);
//! rust_chacha20::xor_dispatch(&mut text, &[7; 32], &[0; 12], 1);
//! assert_eq!(&text, b"attack at dawn");
//! ```
#![no_std]
#![forbid(unsafe_code)]
#![expect(clippy::needless_range_loop, reason = "a lane's number indexes several rows")]

/// Arrays have room for this many lanes. A variant keeps only those that it uses.
const MOST_LANES: usize = 32;
const FEW_BLOCKS: usize = 4;
const PAIRS: usize = 10;
const BLOCK: usize = 64;
const COUNTER: usize = 12;

pub type Key = [u8; 32];
pub type Nonce = [u8; 12];
type Words = [u32; 16];
type Row = [u32; MOST_LANES];

/// Encrypts or decrypts `text` in place. The counter wraps at 2^32.
#[llspec_rt::specialize]
pub fn xor(#[index] lanes: usize, text: &mut [u8], key: &Key, nonce: &Nonce, counter: u32) {
    xor_long(lanes, text, key, nonce, counter);
}

#[llspec_rt::inline]
fn set_up(key: &Key, nonce: &Nonce, counter: u32) -> Words {
    let word = |bytes: &[u8], at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]);
    core::array::from_fn(|at| match at {
        0..4 => word(b"expand 32-byte k", at),
        4..COUNTER => word(key, at - 4),
        COUNTER => counter,
        _ => word(nonce, at - 13),
    })
}

#[llspec_rt::specialize(no_dispatch)]
fn xor_long(#[index] lanes: usize, text: &mut [u8], key: &Key, nonce: &Nonce, mut counter: u32) {
    let mut groups = text.chunks_exact_mut(lanes * BLOCK);
    for group in &mut groups {
        xor_blocks(lanes, group, &set_up(key, nonce, counter));
        counter = counter.wrapping_add(lanes as u32);
    }
    // What is left may fit in half of the lanes.
    let text = groups.into_remainder();
    if text.len() > lanes / 2 * BLOCK {
        xor_blocks(lanes, text, &set_up(key, nonce, counter));
    } else if lanes / 2 > FEW_BLOCKS {
        xor_long(lanes / 2, text, key, nonce, counter);
    } else if lanes > 1 && !text.is_empty() {
        xor_short(lanes / 2, text, key, nonce, counter);
    }
}

/// Takes a text of at most `lanes` blocks, one in each lane.
#[llspec_rt::inline]
fn xor_blocks(#[index] lanes: usize, text: &mut [u8], state: &Words) {
    let mut stream = [[0; 16]; MOST_LANES];
    blocks(lanes, &mut stream, state);
    apply(text, &stream);
}

/// Takes a text of at most `blocks` blocks.
#[llspec_rt::specialize(no_dispatch)]
fn xor_short(#[index] blocks: usize, text: &mut [u8], key: &Key, nonce: &Nonce, counter: u32) {
    if blocks > 1 && text.len() <= blocks / 2 * BLOCK {
        return xor_short(blocks / 2, text, key, nonce, counter);
    }
    let mut stream = [[0; 16]; FEW_BLOCKS];
    few_blocks(4 * blocks, &mut stream, &set_up(key, nonce, counter));
    apply(text, &stream);
}

#[llspec_rt::inline]
fn apply(text: &mut [u8], stream: &[Words]) {
    let bytes = |words: &Words| words.map(u32::to_le_bytes);
    let (blocks, tail) = text.as_chunks_mut::<BLOCK>();
    for (block, key) in blocks.iter_mut().zip(stream) {
        block.iter_mut().zip(bytes(key).as_flattened()).for_each(|(byte, key)| *byte ^= key);
    }
    if let Some(key) = stream.get(blocks.len()) {
        tail.iter_mut().zip(bytes(key).as_flattened()).for_each(|(byte, key)| *byte ^= key);
    }
}

/// A word of the state, so many blocks on.
fn start(state: &Words, word: usize, block: usize) -> u32 {
    state[word].wrapping_add(if word == COUNTER { block as u32 } else { 0 })
}

/// Makes `lanes` blocks of key stream, one in each lane.
#[llspec_rt::inline]
fn blocks(#[index] lanes: usize, stream: &mut [Words; MOST_LANES], state: &Words) {
    let mut x = [[0; MOST_LANES]; 16];
    for word in 0..16 {
        for i in 0..lanes {
            x[word][i] = start(state, word, i);
        }
    }
    for _ in 0..PAIRS {
        quarter_round(lanes, &mut x, 0, 4, 8, 12);
        quarter_round(lanes, &mut x, 1, 5, 9, 13);
        quarter_round(lanes, &mut x, 2, 6, 10, 14);
        quarter_round(lanes, &mut x, 3, 7, 11, 15);
        quarter_round(lanes, &mut x, 0, 5, 10, 15);
        quarter_round(lanes, &mut x, 1, 6, 11, 12);
        quarter_round(lanes, &mut x, 2, 7, 8, 13);
        quarter_round(lanes, &mut x, 3, 4, 9, 14);
    }
    for word in 0..16 {
        for i in 0..lanes {
            stream[i][word] = x[word][i].wrapping_add(start(state, word, i));
        }
    }
}

/// Makes `lanes / 4` blocks of key stream, each in four lanes.
#[llspec_rt::inline]
fn few_blocks(#[index] lanes: usize, stream: &mut [Words; FEW_BLOCKS], state: &Words) {
    let mut x = [[0; MOST_LANES]; 4];
    for row in 0..4 {
        for i in 0..lanes {
            x[row][i] = start(state, 4 * row + i % 4, i / 4);
        }
    }
    let first = x;
    // Turning three rows makes columns of the diagonals. Row 1 is ready last, so it stays.
    for _ in 0..PAIRS {
        for [a, c, d] in [[3, 1, 2], [1, 3, 2]] {
            quarter_round(lanes, &mut x, 0, 1, 2, 3);
            turn(lanes, &mut x[0], a);
            turn(lanes, &mut x[2], c);
            turn(lanes, &mut x[3], d);
        }
    }
    for row in 0..4 {
        for i in 0..lanes {
            stream[i / 4][4 * row + i % 4] = x[row][i].wrapping_add(first[row][i]);
        }
    }
}

/// Turns each block's four lanes of a row to the left.
#[llspec_rt::inline]
fn turn(#[index] lanes: usize, row: &mut Row, by: usize) {
    let before = *row;
    for i in 0..lanes {
        row[i] = before[i / 4 * 4 + (i + by) % 4];
    }
}

#[llspec_rt::inline]
fn quarter_round(#[index] lanes: usize, x: &mut [Row], a: usize, b: usize, c: usize, d: usize) {
    line(lanes, x, a, b, d, 16);
    line(lanes, x, c, d, b, 12);
    line(lanes, x, a, b, d, 8);
    line(lanes, x, c, d, b, 7);
}

#[llspec_rt::inline]
fn line(#[index] lanes: usize, x: &mut [Row], a: usize, b: usize, d: usize, bits: u32) {
    for i in 0..lanes {
        x[a][i] = x[a][i].wrapping_add(x[b][i]);
        x[d][i] = (x[d][i] ^ x[a][i]).rotate_left(bits);
    }
}
