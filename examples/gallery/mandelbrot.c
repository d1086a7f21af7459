/* The Mandelbrot iteration: a condition in each lane, and an early exit. Arrays are sized by the index. */
#include <llspec.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

LLSPEC_INLINE static void iterate(LLSPEC_INDEX unsigned lanes, uint32_t *counts, const float *real,
                                  const float *imaginary, uint32_t limit) {
    float x[lanes], y[lanes];
    uint32_t count[lanes];
    for (unsigned i = 0; i < lanes; i++) x[i] = y[i] = 0, count[i] = 0;
    for (uint32_t step = 0; step < limit; step++) {
        bool running = false;
        for (unsigned i = 0; i < lanes; i++) {
            float xx = x[i] * x[i], yy = y[i] * y[i], xy = x[i] * y[i];
            if (xx + yy <= 4) {
                x[i] = xx - yy + real[i];
                y[i] = xy + xy + imaginary[i];
                count[i]++;
                running = true;
            }
        }
        if (!running) break;
    }
    for (unsigned i = 0; i < lanes; i++) counts[i] = count[i];
}

/* Counts the steps, up to `limit`, for which each point stays within a radius of 2. */
LLSPEC_SPECIALIZE void mandelbrot(LLSPEC_INDEX unsigned lanes, uint32_t *counts, const float *real,
                                  const float *imaginary, size_t length, uint32_t limit) {
    /* Two vectors of points hide some of a step's latency. */
    size_t at = 0;
    for (; length - at >= 2 * lanes; at += 2 * lanes)
        iterate(2 * lanes, counts + at, real + at, imaginary + at, limit);
    for (; at < length; at++) iterate(1, counts + at, real + at, imaginary + at, limit);
}
