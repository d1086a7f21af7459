/* SHA3-256 of many messages at once: 64-bit lanes. Arrays have a maximum size. */
#include "sha3_constants.h"
#include <llspec.h>
#include <stddef.h>

enum { MAX_LANES = 16 };

typedef uint64_t Word[MAX_LANES];

static uint64_t rotate(uint64_t x, unsigned bits) { return x << bits | x >> (-bits & 63); }

LLSPEC_SPECIALIZE static void keccak(LLSPEC_INDEX unsigned lanes, Word a[25]) {
    Word parity[5], b[25];
    for (int round = 0; round < 24; round++) {
        for (int x = 0; x < 5; x++)
            for (unsigned i = 0; i < lanes; i++)
                parity[x][i] = a[x][i] ^ a[x + 5][i] ^ a[x + 10][i] ^ a[x + 15][i] ^ a[x + 20][i];
        for (int x = 0; x < 5; x++)
            for (int y = 0; y < 5; y++)
                for (unsigned i = 0; i < lanes; i++) {
                    uint64_t word =
                        a[x + 5 * y][i] ^ parity[(x + 4) % 5][i] ^ rotate(parity[(x + 1) % 5][i], 1);
                    b[y + 5 * ((2 * x + 3 * y) % 5)][i] = rotate(word, KECCAK_ROTATION[x + 5 * y]);
                }
        for (int y = 0; y < 25; y += 5)
            for (int x = 0; x < 5; x++)
                for (unsigned i = 0; i < lanes; i++)
                    a[y + x][i] = b[y + x][i] ^ (~b[y + (x + 1) % 5][i] & b[y + (x + 2) % 5][i]);
        for (unsigned i = 0; i < lanes; i++) a[0][i] ^= KECCAK_ROUND[round];
    }
}

LLSPEC_INLINE static void absorb(LLSPEC_INDEX unsigned lanes, Word state[25], const uint8_t *blocks,
                                 size_t stride) {
    for (int word = 0; word < SHA3_RATE / 8; word++)
        for (unsigned i = 0; i < lanes; i++) {
            uint64_t bytes;
            __builtin_memcpy(&bytes, blocks + i * stride + 8 * word, 8);
            state[word][i] ^= bytes;
        }
    keccak(lanes, state);
}

LLSPEC_INLINE static void hash(LLSPEC_INDEX unsigned lanes, uint8_t *digests, const uint8_t *messages,
                               size_t length) {
    Word state[25] = {0};
    size_t at = 0;
    for (; length - at >= SHA3_RATE; at += SHA3_RATE) absorb(lanes, state, messages + at, length);
    uint8_t last[MAX_LANES][SHA3_RATE];
    for (unsigned i = 0; i < lanes; i++) pad(last[i], messages + i * length + at, length - at);
    absorb(lanes, state, (uint8_t *)last, SHA3_RATE);
    for (int word = 0; word < 4; word++)
        for (unsigned i = 0; i < lanes; i++)
            __builtin_memcpy(digests + 32 * i + 8 * word, &state[word][i], 8);
}

/* Hashes `count` adjacent messages, each of `length` bytes, into 32 bytes each. */
LLSPEC_SPECIALIZE void sha3_many(LLSPEC_INDEX unsigned lanes, uint8_t *digests, const uint8_t *messages,
                                 size_t length, size_t count) {
    unsigned wide = (lanes + 1) / 2;
    size_t at = 0;
    for (; count - at >= wide; at += wide) hash(wide, digests + 32 * at, messages + length * at, length);
    for (; at < count; at++) hash(1, digests + 32 * at, messages + length * at, length);
}
