/* Dot products. Arrays have a maximum size. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_LANES = 128 };

/* Adds the upper lanes to the lower ones, until one is left. */
LLSPEC_INLINE static float total(LLSPEC_INDEX unsigned lanes, float sums[MAX_LANES]) {
    if (lanes <= 1) return sums[0];
    for (unsigned i = 0; i < lanes / 2; i++) sums[i] += sums[lanes - lanes / 2 + i];
    return total(lanes - lanes / 2, sums);
}

/* The order of the additions, and so the rounding, depends on `lanes`. */
LLSPEC_SPECIALIZE float dot_f32(LLSPEC_INDEX unsigned lanes, const float *a, const float *b, size_t length) {
    /* Four vectors of sums hide the latency of an addition. */
    float sums[MAX_LANES] = {0};
    size_t at = 0;
    for (; length - at >= 4 * lanes; at += 4 * lanes)
        for (unsigned i = 0; i < 4 * lanes; i++) sums[i] += a[at + i] * b[at + i];
    float sum = total(4 * lanes, sums);
    for (; at < length; at++) sum += a[at] * b[at];
    return sum;
}

/* The sum wraps at 2^32. */
LLSPEC_SPECIALIZE uint32_t dot_i16(LLSPEC_INDEX unsigned lanes, const int16_t *a, const int16_t *b,
                                   size_t length) {
    uint32_t sum = 0;
    size_t at = 0;
    for (; length - at >= 8 * lanes; at += 8 * lanes)
        for (unsigned i = 0; i < 8 * lanes; i++) sum += a[at + i] * b[at + i];
    for (; at < length; at++) sum += a[at] * b[at];
    return sum;
}
