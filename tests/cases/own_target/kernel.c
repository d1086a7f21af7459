/* Marked functions with their own target, and vectors passed between functions of three targets. x86-64 only. */
#include "../case.h"

#pragma clang diagnostic ignored "-Wpsabi"
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
typedef int v16 __attribute__((vector_size(64)));
struct boxed { __m256i v; };

AVX2 __m256i outside(__m256i v); /* in main.c */
AVX2 NOINLINE static __m256i reverse(__m256i v) {
    return _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}
SPECIALIZE AVX2 __m256i twice(INDEX unsigned lanes, __m256i v) { return lanes ? _mm256_add_epi32(v, outside(reverse(v))) : v; }
SPECIALIZE AVX2 static int first(INDEX unsigned lanes, const int *in) {
    return _mm256_cvtsi256_si32(twice(lanes, _mm256_loadu_si256((const void *)in)));
}

NOINLINE static v16 spread(const int *in) { return (v16){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + *in; }
SPECIALIZE NOINLINE static v16 square(v16 v) { return v * v; }
NOINLINE static struct boxed box(struct boxed b) { return b.v += b.v, b; }
static v16 (*volatile indirect)(v16) = square;

MULTIVERSION int mixture(INDEX unsigned lanes, const int *in) {
    int x = __builtin_cpu_supports("avx2") ? first(lanes, in) : in[0] + in[7] + 1;
    v16 v = indirect(square(spread(in)));
    return x + v[15] + v[5] + (int)box((struct boxed){{1, 2, 3, in[2]}}).v[3];
}
