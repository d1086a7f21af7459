#include "../../twin.hpp"
#include "../sha256_constants.h"

enum { CHUNK = 1024, CHUNK_START = 1, CHUNK_END = 2 };

template <class V> INLINE void mix(V &a, V &b, V &c, V &d, V x, V y) {
    a += b + x, d = rotate_left(d ^ a, 16);
    c += d, b = rotate_left(b ^ c, 20);
    a += b + y, d = rotate_left(d ^ a, 24);
    c += d, b = rotate_left(b ^ c, 25);
}

template <int N> KEPT void hash_chunks(uint8_t *values, const uint8_t *chunks, uint64_t counter) {
    U32<N> v[16], m[16];
    U64<N> counters = counter + constant<uint64_t, N>([](uint64_t i) { return i; });
    for (int word = 0; word < 8; word++) v[word] = SHA256_START[word];
    for (int block = 0; block < 16; block++) {
        load_columns<N>(m, chunks + 64 * block, CHUNK);
        for (int word = 0; word < 4; word++) v[8 + word] = SHA256_START[word];
        v[12] = convert<uint32_t>(counters), v[13] = convert<uint32_t>(counters >> 32), v[14] = 64;
        v[15] = (block == 0 ? CHUNK_START : 0) | (block == 15 ? CHUNK_END : 0);
#pragma unroll
        for (int round = 0; round < 7; round++) {
            mix(v[0], v[4], v[8], v[12], m[0], m[1]);
            mix(v[1], v[5], v[9], v[13], m[2], m[3]);
            mix(v[2], v[6], v[10], v[14], m[4], m[5]);
            mix(v[3], v[7], v[11], v[15], m[6], m[7]);
            mix(v[0], v[5], v[10], v[15], m[8], m[9]);
            mix(v[1], v[6], v[11], v[12], m[10], m[11]);
            mix(v[2], v[7], v[8], v[13], m[12], m[13]);
            mix(v[3], v[4], v[9], v[14], m[14], m[15]);
            U32<N> permuted[16] = {m[2], m[6],  m[3],  m[10], m[7], m[0],  m[4],  m[13],
                                   m[1], m[11], m[12], m[5],  m[9], m[14], m[15], m[8]};
            __builtin_memcpy(m, permuted, sizeof m);
        }
        for (int word = 0; word < 8; word++) v[word] ^= v[word + 8];
    }
    store_columns<N, 8>(values, v);
}

extern "C" void TWIN(blake3_chunks)(uint8_t *values, const uint8_t *chunks, size_t count, uint64_t counter) {
    size_t at = 0;
    for (; count - at >= LANES; at += LANES)
        hash_chunks<LANES>(values + 32 * at, chunks + CHUNK * at, counter + at);
    for (; at < count; at++) hash_chunks<1>(values + 32 * at, chunks + CHUNK * at, counter + at);
}
