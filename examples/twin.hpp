// What the twins share. A twin is a kernel written again with vector types, to measure llspec against.
// Compile one for each target, with -DLANES=8 -DVARIANT=x8 -mavx2 and so on.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define JOIN(name, variant) twin_##name##_##variant
#define EXPAND(name, variant) JOIN(name, variant)
// The symbol twin_NAME_VARIANT.
#define TWIN(name) EXPAND(name, VARIANT)

#define INLINE [[gnu::always_inline]] static inline
#ifdef INLINE_KEPT
#define KEPT static
#else
#define KEPT [[gnu::noinline]] static
#endif

template <class T, int N> using Vec = T __attribute__((ext_vector_type(N)));
template <int N> using U8 = Vec<uint8_t, N>;
template <int N> using U16 = Vec<uint16_t, N>;
template <int N> using U32 = Vec<uint32_t, N>;
template <int N> using U64 = Vec<uint64_t, N>;

template <class V> INLINE V load(const void *from) {
    V value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

template <class V> INLINE void store(void *to, V value) { __builtin_memcpy(to, &value, sizeof value); }

template <class T, int N> INLINE Vec<T, N> gather(const uint8_t *from, size_t stride) {
    Vec<T, N> x;
#pragma unroll
    for (int i = 0; i < N; i++) x[i] = load<T>(from + i * stride);
    return x;
}

template <class V> INLINE V rotate_left(V x, int bits) { return x << bits | x >> (32 - bits); }

template <class T, class U, int N> INLINE Vec<T, N> convert(Vec<U, N> x) {
    return __builtin_convertvector(x, Vec<T, N>);
}

// One bit for each lane of a comparison.
template <class T, int N> INLINE uint64_t bits(Vec<T, N> comparison) {
    Vec<bool, N> packed = __builtin_convertvector(comparison, Vec<bool, N>);
    uint64_t mask = 0;
    __builtin_memcpy(&mask, &packed, sizeof packed);
    return mask & ~uint64_t{0} >> (64 - N);
}

template <class, int... I> struct Indexes {
    template <class F, class V> INLINE auto pick(V a, V b) {
        return __builtin_shufflevector(a, b, F{}(I)...);
    }
    template <class F, class V> INLINE V make() { return V{F{}(I)...}; }
};

// N lanes, of which lane i is lane F(i) of a followed by b.
template <int N, class V, class F> INLINE auto shuffle(V a, V b, F) {
    return __make_integer_seq<Indexes, int, N>::template pick<F>(a, b);
}

// The constant whose lane i is F(i).
template <class T, int N, class F> INLINE Vec<T, N> constant(F) {
    return __make_integer_seq<Indexes, int, N>::template make<F, Vec<T, N>>();
}

// Swaps the odd runs of S lanes in a with the even runs in b.
template <int N, int S> INLINE void exchange(U32<N> &a, U32<N> &b) {
    U32<N> low = shuffle<N>(a, b, [](int i) { return i & S ? N + i - S : i; });
    b = shuffle<N>(a, b, [](int i) { return i & S ? N + i : i + S; });
    a = low;
}

// Transposes each N by N square of x[0..N]: four by four inside 128 bits, then ever longer runs.
template <int N, int S = N / 2> INLINE void transpose(U32<N> *x) {
    if constexpr (S >= 4) {
        transpose<N, S / 2>(x);
#pragma unroll
        for (int row = 0; row < N; row++)
            if (!(row & S)) exchange<N, S>(x[row], x[row + S]);
    } else if constexpr (S == 2) {
        auto low = [](int i) { return i / 4 * 4 + i % 4 / 2 + i % 2 * N; };
        auto high = [](int i) { return i / 4 * 4 + i % 4 / 2 + i % 2 * N + 2; };
#pragma unroll
        for (int row = 0; row < N; row += 4) {
            U32<N> *r = x + row, a = shuffle<N>(r[0], r[1], low), b = shuffle<N>(r[0], r[1], high);
            U32<N> c = shuffle<N>(r[2], r[3], low), d = shuffle<N>(r[2], r[3], high);
            exchange<N, 2>(a, c), exchange<N, 2>(b, d);
            r[0] = a, r[1] = c, r[2] = b, r[3] = d;
        }
    } else if constexpr (S == 1) {
        exchange<N, 1>(x[0], x[1]);
    }
}

// Reads 16 words from each of N rows, so that lane i of x[word] comes from row i.
template <int N> INLINE void load_columns(U32<N> *x, const uint8_t *rows, size_t stride) {
#pragma unroll
    for (int word = 0; word < 16; word += N) {
#pragma unroll
        for (int i = 0; i < N; i++) x[word + i] = load<U32<N>>(rows + i * stride + 4 * word);
        transpose<N>(x + word);
    }
}

// Writes N adjacent rows of W words, so that row i comes from lane i.
template <int N, int W> INLINE void store_columns(void *rows, const U32<N> *x) {
    constexpr int S = N < W ? N : W;
#pragma unroll
    for (int first = 0; first < N; first += S)
#pragma unroll
        for (int word = 0; word < W; word += S) {
            U32<S> square[S];
#pragma unroll
            for (int i = 0; i < S; i++) square[i] = load<U32<S>>((const uint32_t *)&x[word + i] + first);
            transpose<S>(square);
#pragma unroll
            for (int i = 0; i < S; i++) store((uint32_t *)rows + (first + i) * W + word, square[i]);
        }
}
