#include "../case.h"

#include <immintrin.h>

int ENTRY(mixture, const int *);
__attribute__((target("avx2"))) __m256i ENTRY(twice, __m256i);
__attribute__((target("avx2"))) __m256i outside(__m256i v) { return _mm256_add_epi32(v, _mm256_set1_epi32(1)); }
__attribute__((target("avx2"))) static int last(const int *in) {
    return _mm256_extract_epi32(CALL(twice, _mm256_loadu_si256((const void *)in)), 7);
}

int main(void) {
    int in[8] = {1, 2, 3, 4, 5, 6, 7, 80};
    printf("%d %d\n", CALL(mixture, in), __builtin_cpu_supports("avx2") ? last(in) : 82);
}
