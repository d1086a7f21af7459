#include "../../twin.hpp"

template <int N>
INLINE void iterate(uint32_t *counts, const float *real, const float *imaginary, uint32_t limit) {
    using Floats = Vec<float, N>;
    Floats x = 0, y = 0, a = load<Floats>(real), b = load<Floats>(imaginary);
    U32<N> count = 0;
    for (uint32_t step = 0; step < limit; step++) {
        Floats xx = x * x, yy = y * y, xy = x * y;
        auto running = xx + yy <= 4;
        if (!bits(running)) break;
        x = running ? xx - yy + a : x;
        y = running ? xy + xy + b : y;
        count -= (U32<N>)running;
    }
    store(counts, count);
}

extern "C" void TWIN(mandelbrot)(uint32_t *counts, const float *real, const float *imaginary, size_t length,
                                 uint32_t limit) {
    size_t at = 0;
    for (; length - at >= 2 * LANES; at += 2 * LANES)
        iterate<2 * LANES>(counts + at, real + at, imaginary + at, limit);
    for (; at < length; at++) iterate<1>(counts + at, real + at, imaginary + at, limit);
}
