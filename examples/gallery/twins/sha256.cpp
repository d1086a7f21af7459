#include "../../twin.hpp"
#include "../sha256_constants.h"

template <class V> INLINE V rotate(V x, int bits) { return rotate_left(x, 32 - bits); }

template <int N> INLINE U32<N> swap_bytes(U32<N> x) {
    if constexpr (N == 1) return __builtin_bswap32(x[0]);
    else return (U32<N>)shuffle<4 * N>((U8<4 * N>)x, (U8<4 * N>)x, [](int i) { return i ^ 3; });
}

template <int N> KEPT void compress(U32<N> *state, const uint8_t *blocks, size_t stride) {
    U32<N> w[64];
    load_columns<N>(w, blocks, stride);
#pragma unroll
    for (int t = 0; t < 16; t++) w[t] = swap_bytes<N>(w[t]);
    for (int t = 16; t < 64; t++) {
        U32<N> x = w[t - 15], y = w[t - 2];
        w[t] = w[t - 16] + (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + w[t - 7] +
               (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
    }
    U32<N> a = state[0], b = state[1], c = state[2], d = state[3];
    U32<N> e = state[4], f = state[5], g = state[6], h = state[7];
#pragma unroll 8
    for (int t = 0; t < 64; t++) {
        U32<N> t1 = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                    SHA256_ROUND[t] + w[t];
        U32<N> t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

template <int N> INLINE void hash(uint8_t *digests, const uint8_t *messages, size_t length) {
    U32<N> state[8];
    for (int word = 0; word < 8; word++) state[word] = SHA256_START[word];
    size_t rest = length % 64, whole = length - rest;
    for (size_t at = 0; at < whole; at += 64) compress<N>(state, messages + at, length);

    uint8_t last[N][128] = {};
    size_t padded = rest < 56 ? 64 : 128;
    for (int i = 0; i < N; i++) {
        __builtin_memcpy(last[i], messages + i * length + whole, rest);
        last[i][rest] = 0x80;
        store(last[i] + padded - 8, __builtin_bswap64(8 * length));
    }
    for (size_t at = 0; at < padded; at += 64) compress<N>(state, (uint8_t *)last + at, 128);

    for (int word = 0; word < 8; word++) state[word] = swap_bytes<N>(state[word]);
    store_columns<N, 8>(digests, state);
}

extern "C" void TWIN(sha256_many)(uint8_t *digests, const uint8_t *messages, size_t length, size_t count) {
    size_t at = 0;
    for (; count - at >= LANES; at += LANES) hash<LANES>(digests + 32 * at, messages + length * at, length);
    for (; at < count; at++) hash<1>(digests + 32 * at, messages + length * at, length);
}
