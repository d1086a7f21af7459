#include "../../twin.hpp"
#ifdef __SSSE3__
#include <immintrin.h>
#endif

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Vector types have no table lookup, so this one step takes intrinsics.
template <int N> INLINE U8<N> look_up(U8<N> index) {
#ifdef __SSSE3__
    if constexpr (N >= 16) {
        auto quarter = [&](int which) {
            U8<16> part = load<U8<16>>(ALPHABET + 16 * which);
            U8<N> table = shuffle<N>(part, part, [](int i) { return i % 16; });
            if constexpr (N == 16) return (U8<N>)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
            else if constexpr (N == 32) return (U8<N>)_mm256_shuffle_epi8((__m256i)table, (__m256i)index);
            else return (U8<N>)_mm512_shuffle_epi8((__m512i)table, (__m512i)index);
        };
        auto odd = (index & 16) != 0;
        return index > 31 ? (odd ? quarter(3) : quarter(2)) : (odd ? quarter(1) : quarter(0));
    }
#endif
    for (int i = 0; i < N; i++) index[i] = ALPHABET[index[i]];
    return index;
}

template <int N> INLINE void encode(char *out, const uint8_t *in) {
    U8<3 * N> bytes = {};
    __builtin_memcpy(&bytes, in, 3 * N);
    U8<N> a = shuffle<N>(bytes, bytes, [](int i) { return 3 * i; });
    U8<N> b = shuffle<N>(bytes, bytes, [](int i) { return 3 * i + 1; });
    U8<N> c = shuffle<N>(bytes, bytes, [](int i) { return 3 * i + 2; });
    auto join = [](U8<N> low, U8<N> high) { return shuffle<2 * N>(low, high, [](int i) { return i; }); };
    store(out, shuffle<4 * N>(join(look_up<N>(a >> 2), look_up<N>((a & 3) << 4 | b >> 4)),
                              join(look_up<N>((b & 15) << 2 | c >> 6), look_up<N>(c & 63)),
                              [](int i) { return i % 4 * N + i / 4; }));
}

INLINE void encode_one(char *out, const uint8_t *in) {
    uint32_t group = in[0] << 16 | in[1] << 8 | in[2];
    for (int k = 0; k < 4; k++) out[k] = ALPHABET[group >> (18 - 6 * k) & 63];
}

extern "C" void TWIN(base64_encode)(char *out, const uint8_t *in, size_t length) {
    for (; length >= 12 * LANES; length -= 12 * LANES, in += 12 * LANES, out += 16 * LANES)
        encode<4 * LANES>(out, in);
    for (; length >= 3; length -= 3, in += 3, out += 4) encode_one(out, in);
    if (length > 0) {
        uint8_t last[3] = {in[0], length > 1 ? in[1] : uint8_t{0}, 0};
        encode_one(out, last);
        out[3] = out[length + 1] = '=';
    }
}
