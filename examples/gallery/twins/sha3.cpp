#include "../../twin.hpp"
#include "../sha3_constants.h"

template <class V> INLINE V rotate(V x, unsigned bits) { return x << bits | x >> (-bits & 63); }

template <int N> KEPT void keccak(U64<N> *a) {
    U64<N> parity[5], b[25];
    for (int round = 0; round < 24; round++) {
        for (int x = 0; x < 5; x++) parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
#pragma unroll
        for (int x = 0; x < 5; x++)
#pragma unroll
            for (int y = 0; y < 5; y++) {
                U64<N> word = a[x + 5 * y] ^ parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
                b[y + 5 * ((2 * x + 3 * y) % 5)] = rotate(word, KECCAK_ROTATION[x + 5 * y]);
            }
#pragma unroll
        for (int y = 0; y < 25; y += 5)
#pragma unroll
            for (int x = 0; x < 5; x++) a[y + x] = b[y + x] ^ (~b[y + (x + 1) % 5] & b[y + (x + 2) % 5]);
        a[0] ^= KECCAK_ROUND[round];
    }
}

template <int N> INLINE void absorb(U64<N> *state, const uint8_t *blocks, size_t stride) {
#pragma unroll
    for (int word = 0; word < SHA3_RATE / 8; word++)
        state[word] ^= gather<uint64_t, N>(blocks + 8 * word, stride);
    keccak<N>(state);
}

template <int N> INLINE void hash(uint8_t *digests, const uint8_t *messages, size_t length) {
    U64<N> state[25] = {};
    size_t at = 0;
    for (; length - at >= SHA3_RATE; at += SHA3_RATE) absorb<N>(state, messages + at, length);
    uint8_t last[N][SHA3_RATE];
    for (int i = 0; i < N; i++) pad(last[i], messages + i * length + at, length - at);
    absorb<N>(state, (uint8_t *)last, SHA3_RATE);
    for (int i = 0; i < N; i++)
        store(digests + 32 * i, U64<4>{state[0][i], state[1][i], state[2][i], state[3][i]});
}

extern "C" void TWIN(sha3_many)(uint8_t *digests, const uint8_t *messages, size_t length, size_t count) {
    constexpr int WIDE = (LANES + 1) / 2;
    size_t at = 0;
    for (; count - at >= WIDE; at += WIDE) hash<WIDE>(digests + 32 * at, messages + length * at, length);
    for (; at < count; at++) hash<1>(digests + 32 * at, messages + length * at, length);
}
