/* BLAKE3's chunk compression, one chunk in each lane. Arrays have a maximum size. */
#include "sha256_constants.h"
#include <llspec.h>
#include <stddef.h>

enum { MAX_LANES = 32, CHUNK = 1024, CHUNK_START = 1, CHUNK_END = 2 };

typedef uint32_t Word[MAX_LANES];

static uint32_t rotate(uint32_t x, int bits) { return x >> bits | x << (32 - bits); }

LLSPEC_INLINE static void mix(LLSPEC_INDEX unsigned lanes, Word a, Word b, Word c, Word d, const Word x,
                              const Word y) {
    for (unsigned i = 0; i < lanes; i++) {
        a[i] += b[i] + x[i], d[i] = rotate(d[i] ^ a[i], 16);
        c[i] += d[i], b[i] = rotate(b[i] ^ c[i], 12);
        a[i] += b[i] + y[i], d[i] = rotate(d[i] ^ a[i], 8);
        c[i] += d[i], b[i] = rotate(b[i] ^ c[i], 7);
    }
}

LLSPEC_INLINE static void mix_all(LLSPEC_INDEX unsigned lanes, Word v[16], Word m[16]) {
    mix(lanes, v[0], v[4], v[8], v[12], m[0], m[1]);
    mix(lanes, v[1], v[5], v[9], v[13], m[2], m[3]);
    mix(lanes, v[2], v[6], v[10], v[14], m[4], m[5]);
    mix(lanes, v[3], v[7], v[11], v[15], m[6], m[7]);
    mix(lanes, v[0], v[5], v[10], v[15], m[8], m[9]);
    mix(lanes, v[1], v[6], v[11], v[12], m[10], m[11]);
    mix(lanes, v[2], v[7], v[8], v[13], m[12], m[13]);
    mix(lanes, v[3], v[4], v[9], v[14], m[14], m[15]);
}

LLSPEC_INLINE static void permute(LLSPEC_INDEX unsigned lanes, Word m[16]) {
    static const uint8_t from[16] = {2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
    Word permuted[16];
    for (int word = 0; word < 16; word++)
        for (unsigned i = 0; i < lanes; i++) permuted[word][i] = m[from[word]][i];
    for (int word = 0; word < 16; word++)
        for (unsigned i = 0; i < lanes; i++) m[word][i] = permuted[word][i];
}

LLSPEC_SPECIALIZE static void hash_chunks(LLSPEC_INDEX unsigned lanes, uint8_t *values, const uint8_t *chunks,
                                          uint64_t counter) {
    Word v[16], m[16];
    for (int word = 0; word < 8; word++)
        for (unsigned i = 0; i < lanes; i++) v[word][i] = SHA256_START[word];
    for (int block = 0; block < 16; block++) {
        for (int word = 0; word < 16; word++)
            for (unsigned i = 0; i < lanes; i++)
                __builtin_memcpy(&m[word][i], chunks + CHUNK * i + 64 * block + 4 * word, 4);
        for (unsigned i = 0; i < lanes; i++) {
            for (int word = 0; word < 4; word++) v[8 + word][i] = SHA256_START[word];
            v[12][i] = (uint32_t)(counter + i);
            v[13][i] = (uint32_t)((counter + i) >> 32);
            v[14][i] = 64;
            v[15][i] = (block == 0 ? CHUNK_START : 0) | (block == 15 ? CHUNK_END : 0);
        }
        for (int round = 0; round < 7; round++) {
            mix_all(lanes, v, m);
            permute(lanes, m);
        }
        for (int word = 0; word < 8; word++)
            for (unsigned i = 0; i < lanes; i++) v[word][i] ^= v[word + 8][i];
    }
    for (int word = 0; word < 8; word++)
        for (unsigned i = 0; i < lanes; i++) __builtin_memcpy(values + 32 * i + 4 * word, &v[word][i], 4);
}

/* Writes the 32-byte chaining value of each of `count` whole chunks, the first of which is number `counter`.
 */
LLSPEC_SPECIALIZE void blake3_chunks(LLSPEC_INDEX unsigned lanes, uint8_t *values, const uint8_t *chunks,
                                     size_t count, uint64_t counter) {
    size_t at = 0;
    for (; count - at >= lanes; at += lanes)
        hash_chunks(lanes, values + 32 * at, chunks + CHUNK * at, counter + at);
    for (; at < count; at++) hash_chunks(1, values + 32 * at, chunks + CHUNK * at, counter + at);
}
