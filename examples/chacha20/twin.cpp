// chacha20.c with vector types: the same entries and widths, and the same calls kept.
#include "../twin.hpp"

enum { BLOCK = 64, COUNTER = 12, FEW_BLOCKS = 4 };

INLINE void set_up(uint32_t state[16], const uint8_t *key, const uint8_t *nonce, uint32_t counter) {
    __builtin_memcpy(state, "expand 32-byte k", 16);
    __builtin_memcpy(state + 4, key, 32);
    state[COUNTER] = counter;
    __builtin_memcpy(state + 13, nonce, 12);
}

template <class V> INLINE void quarter_round(V &a, V &b, V &c, V &d) {
    a += b, d = rotate_left(d ^ a, 16);
    c += d, b = rotate_left(b ^ c, 12);
    a += b, d = rotate_left(d ^ a, 8);
    c += d, b = rotate_left(b ^ c, 7);
}

template <int N> KEPT void double_round(U32<N> *x) {
    quarter_round(x[0], x[4], x[8], x[12]);
    quarter_round(x[1], x[5], x[9], x[13]);
    quarter_round(x[2], x[6], x[10], x[14]);
    quarter_round(x[3], x[7], x[11], x[15]);
    quarter_round(x[0], x[5], x[10], x[15]);
    quarter_round(x[1], x[6], x[11], x[12]);
    quarter_round(x[2], x[7], x[8], x[13]);
    quarter_round(x[3], x[4], x[9], x[14]);
}

template <int N>
KEPT void core(unsigned rounds, uint32_t stream[][16], const uint8_t *key, const uint8_t *nonce,
               uint32_t counter) {
    uint32_t state[16];
    set_up(state, key, nonce, counter);
    U32<N> x[16], lane = constant<uint32_t, N>([](uint32_t i) { return i; });
#pragma unroll
    for (int word = 0; word < 16; word++) x[word] = state[word];
    x[COUNTER] += lane;
    for (unsigned pair = 0; pair < rounds / 2; pair++) double_round<N>(x);

    U32<N> sum[16];
#pragma unroll
    for (int word = 0; word < 16; word++) sum[word] = x[word] + state[word];
    sum[COUNTER] += lane;
    store_columns<N, 16>(stream, sum);
}

template <int N, int By> INLINE void turn(U32<N> &row) {
    row = shuffle<N>(row, row, [](int i) { return i / 4 * 4 + (i + By) % 4; });
}

template <int N>
INLINE void short_core(unsigned rounds, uint32_t stream[][16], const uint8_t *key, const uint8_t *nonce,
                       uint32_t counter) {
    uint32_t state[16];
    set_up(state, key, nonce, counter);
    U32<N> start[4];
#pragma unroll
    for (int row = 0; row < 4; row++) {
        U32<4> words = load<U32<4>>(state + 4 * row);
        start[row] = shuffle<N>(words, words, [](int i) { return i % 4; });
    }
    start[3] += constant<uint32_t, N>([](uint32_t i) { return i % 4 ? 0 : i / 4; });
    U32<N> a = start[0], b = start[1], c = start[2], d = start[3];
    for (unsigned pair = 0; pair < rounds / 2; pair++) {
        quarter_round(a, b, c, d);
        turn<N, 3>(a), turn<N, 1>(c), turn<N, 2>(d);
        quarter_round(a, b, c, d);
        turn<N, 1>(a), turn<N, 3>(c), turn<N, 2>(d);
    }
    auto join = [](auto low, auto high) { return shuffle<2 * N>(low, high, [](int i) { return i; }); };
    store(stream, shuffle<4 * N>(join(a + start[0], b + start[1]), join(c + start[2], d + start[3]),
                                 [](int i) { return i % 16 / 4 * N + i / 16 * 4 + i % 4; }));
}

template <class V>
INLINE size_t apply_by(uint8_t *out, const uint8_t *in, const void *stream, size_t at, size_t length) {
    for (; length - at >= sizeof(V); at += sizeof(V))
        store<V>(out + at, load<V>(in + at) ^ load<V>((const uint8_t *)stream + at));
    return at;
}

INLINE void apply(uint8_t *out, const uint8_t *in, const void *stream, size_t length) {
    size_t at = apply_by<U8<BLOCK>>(out, in, stream, 0, length);
    at = apply_by<uint64_t>(out, in, stream, at, length);
    apply_by<uint8_t>(out, in, stream, at, length);
}

template <int Blocks>
KEPT void encrypt_short(unsigned rounds, uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key,
                        const uint8_t *nonce, uint32_t counter) {
    if constexpr (Blocks > 1)
        if (length <= Blocks / 2 * BLOCK)
            return encrypt_short<Blocks / 2>(rounds, out, in, length, key, nonce, counter);
    alignas(64) uint32_t stream[Blocks][16];
    if constexpr (Blocks > 1)
        short_core<4 * Blocks>(rounds, stream, key, nonce, counter);
    else
        core<1>(rounds, stream, key, nonce, counter);
    apply(out, in, stream, length);
}

template <int N>
INLINE void encrypt_blocks(unsigned rounds, uint8_t *out, const uint8_t *in, size_t length,
                           const uint8_t *key, const uint8_t *nonce, uint32_t counter) {
    alignas(64) uint32_t stream[N][16];
    core<N>(rounds, stream, key, nonce, counter);
    apply(out, in, stream, length);
}

template <int N>
INLINE void encrypt_text(unsigned rounds, uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key,
                         const uint8_t *nonce, uint32_t counter) {
    for (size_t size = N * BLOCK; length >= size; length -= size) {
        encrypt_blocks<N>(rounds, out, in, size, key, nonce, counter);
        out += size, in += size, counter += N;
    }
    if (length > N / 2 * BLOCK) return encrypt_blocks<N>(rounds, out, in, length, key, nonce, counter);
    if constexpr (N / 2 > FEW_BLOCKS)
        encrypt_text<N / 2>(rounds, out, in, length, key, nonce, counter);
    else if constexpr (N > 1)
        if (length > 0) encrypt_short<N / 2>(rounds, out, in, length, key, nonce, counter);
}

extern "C" void TWIN(chacha_xor)(unsigned rounds, uint8_t *out, const uint8_t *in, size_t length,
                                 const uint8_t *key, const uint8_t *nonce, uint32_t counter) {
    encrypt_text<LANES>(rounds, out, in, length, key, nonce, counter);
}

extern "C" void TWIN(chacha20_xor)(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key,
                                   const uint8_t *nonce, uint32_t counter) {
    encrypt_text<LANES>(20, out, in, length, key, nonce, counter);
}
