#include "../../twin.hpp"

template <class V> INLINE V rotate(V x, int bits) { return x << bits | x >> (64 - bits); }

template <class V> INLINE void sip_round(V &a, V &b, V &c, V &d) {
    a += b, b = rotate(b, 13) ^ a, a = rotate(a, 32);
    c += d, d = rotate(d, 16) ^ c;
    a += d, d = rotate(d, 21) ^ a;
    c += b, b = rotate(b, 17) ^ c, c = rotate(c, 32);
}

template <class V> INLINE void absorb(V &a, V &b, V &c, V &d, V words) {
    d ^= words, sip_round(a, b, c, d), sip_round(a, b, c, d), a ^= words;
}

template <int N>
KEPT void hash(uint64_t *hashes, const uint8_t *messages, size_t length, const uint64_t *key) {
    U64<N> a = key[0] ^ 0x736f6d6570736575, b = key[1] ^ 0x646f72616e646f6d;
    U64<N> c = key[0] ^ 0x6c7967656e657261, d = key[1] ^ 0x7465646279746573;
    size_t at = 0;
    for (; length - at >= 8; at += 8) absorb(a, b, c, d, gather<uint64_t, N>(messages + at, length));
    uint64_t last[N] = {};
    for (int i = 0; i < N; i++) __builtin_memcpy(last + i, messages + i * length + at, length - at);
    absorb(a, b, c, d, load<U64<N>>(last) ^ length << 56);
    c ^= 0xff;
    for (int round = 0; round < 4; round++) sip_round(a, b, c, d);
    store(hashes, a ^ b ^ c ^ d);
}

extern "C" void TWIN(siphash_many)(uint64_t *hashes, const uint8_t *messages, size_t length, size_t count,
                                   const uint64_t *key) {
    size_t at = 0;
    for (; count - at >= LANES; at += LANES) hash<LANES>(hashes + at, messages + length * at, length, key);
    for (; at < count; at++) hash<1>(hashes + at, messages + length * at, length, key);
}
