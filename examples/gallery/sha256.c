/* SHA-256 of many messages at once, one in each lane. Arrays are sized by the index. */
#include "sha256_constants.h"
#include <llspec.h>
#include <stddef.h>

static uint32_t rotate(uint32_t x, int bits) { return x >> bits | x << (32 - bits); }

static uint32_t load_big_endian(const uint8_t *bytes) {
    uint32_t word;
    __builtin_memcpy(&word, bytes, 4);
    return __builtin_bswap32(word);
}

/* Lane i's block is at `blocks + i * stride`. */
LLSPEC_SPECIALIZE static void compress(LLSPEC_INDEX unsigned lanes, uint32_t state[8][lanes],
                                       const uint8_t *blocks, size_t stride) {
    uint32_t w[64][lanes], v[8][lanes];
    for (int t = 0; t < 16; t++)
        for (unsigned i = 0; i < lanes; i++) w[t][i] = load_big_endian(blocks + i * stride + 4 * t);
    for (int t = 16; t < 64; t++)
        for (unsigned i = 0; i < lanes; i++) {
            uint32_t x = w[t - 15][i], y = w[t - 2][i];
            w[t][i] = w[t - 16][i] + (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + w[t - 7][i] +
                      (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
        }
    for (int word = 0; word < 8; word++)
        for (unsigned i = 0; i < lanes; i++) v[word][i] = state[word][i];
    for (int t = 0; t < 64; t++)
        for (unsigned i = 0; i < lanes; i++) {
            uint32_t a = v[0][i], b = v[1][i], c = v[2][i], d = v[3][i];
            uint32_t e = v[4][i], f = v[5][i], g = v[6][i], h = v[7][i];
            uint32_t t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                          SHA256_ROUND[t] + w[t][i];
            uint32_t t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
            v[0][i] = t1 + t2, v[1][i] = a, v[2][i] = b, v[3][i] = c;
            v[4][i] = d + t1, v[5][i] = e, v[6][i] = f, v[7][i] = g;
        }
    for (int word = 0; word < 8; word++)
        for (unsigned i = 0; i < lanes; i++) state[word][i] += v[word][i];
}

LLSPEC_INLINE static void hash(LLSPEC_INDEX unsigned lanes, uint8_t *digests, const uint8_t *messages,
                               size_t length) {
    uint32_t state[8][lanes];
    for (int word = 0; word < 8; word++)
        for (unsigned i = 0; i < lanes; i++) state[word][i] = SHA256_START[word];
    size_t rest = length % 64, whole = length - rest;
    for (size_t at = 0; at < whole; at += 64) compress(lanes, state, messages + at, length);

    uint8_t last[lanes][128];
    size_t padded = rest < 56 ? 64 : 128;
    uint64_t bits = __builtin_bswap64(8 * (uint64_t)length);
    __builtin_memset(last, 0, sizeof last);
    for (unsigned i = 0; i < lanes; i++) {
        __builtin_memcpy(last[i], messages + i * length + whole, rest);
        last[i][rest] = 0x80;
        __builtin_memcpy(last[i] + padded - 8, &bits, 8);
    }
    for (size_t at = 0; at < padded; at += 64) compress(lanes, state, (uint8_t *)last + at, 128);

    for (int word = 0; word < 8; word++)
        for (unsigned i = 0; i < lanes; i++) {
            uint32_t swapped = __builtin_bswap32(state[word][i]);
            __builtin_memcpy(digests + 32 * i + 4 * word, &swapped, 4);
        }
}

/* Hashes `count` adjacent messages, each of `length` bytes, into 32 bytes each. */
LLSPEC_SPECIALIZE void sha256_many(LLSPEC_INDEX unsigned lanes, uint8_t *digests, const uint8_t *messages,
                                   size_t length, size_t count) {
    size_t at = 0;
    for (; count - at >= lanes; at += lanes) hash(lanes, digests + 32 * at, messages + length * at, length);
    for (; at < count; at++) hash(1, digests + 32 * at, messages + length * at, length);
}
