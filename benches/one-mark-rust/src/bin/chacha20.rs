//! ChaCha20 in safe Rust, beside the same in C and beside RustCrypto's.

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use one_mark_rust::fastest;
use std::hint::black_box;
use std::time::Duration;

unsafe extern "C" {
    fn chacha20_xor_dispatch(
        out: *mut u8,
        text: *const u8,
        length: usize,
        key: &[u8; 32],
        nonce: &[u8; 12],
        counter: u32,
    );
}

type Cipher = fn(&mut [u8], &[u8; 32], &[u8; 12]);

const CIPHERS: [Cipher; 3] = [
    |text, key, nonce| rust_chacha20::xor_dispatch(text, key, nonce, 0),
    |text, key, nonce| {
        let start = text.as_mut_ptr();
        // SAFETY: it works in place, on that many bytes.
        unsafe { chacha20_xor_dispatch(start, start, text.len(), key, nonce, 0) }
    },
    |text, key, nonce| ChaCha20::new(key.into(), nonce.into()).apply_keystream(text),
];

fn main() {
    println!("| Bytes | safe Rust, GB/s | × C | × RustCrypto |\n|--:|--:|--:|--:|");
    for length in [64, 256, 1 << 10, 16 << 10, 1 << 20] {
        let mut texts = CIPHERS.map(|cipher| {
            let mut text = vec![0x5a; length];
            cipher(&mut text, &[1; 32], &[2; 12]);
            text
        });
        assert!(texts[0] == texts[1] && texts[0] == texts[2], "the ciphers disagree");
        let mut times = [f64::MAX; 3];
        for turn in (0..3).cycle().take(15) {
            let call = || black_box(CIPHERS[turn])(&mut texts[0], &[1; 32], &[2; 12]);
            times[turn] = times[turn].min(fastest(Duration::from_millis(10), call));
        }
        let [rust, c, peer] = times;
        println!("| {length} | {:.2} | {:.2} | {:.2} |", length as f64 / rust, c / rust, peer / rust);
    }
}
