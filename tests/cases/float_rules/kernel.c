/* Floats are the baseline's: no fusing even where the source allows it, and the same zeros and rounding. */
#include "../case.h"

#include <fenv.h>
#include <math.h>

SPECIALIZE void contracted(INDEX unsigned lanes, float *x) {
#pragma clang fp contract(fast)
    for (unsigned i = 0; i < 16; i += lanes)
        EACH_LANE {
            float square = x[i + l] * x[i + l];
            x[i + l] = square - 1.0f;
        }
}

SPECIALIZE double upward(INDEX unsigned lanes, double a, double b, double c) {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    volatile double result = a * b + c + 1.0 / (lanes ? 3.0 : 1.0);
    fesetround(FE_TONEAREST);
    return result;
}

SPECIALIZE void rounded(INDEX unsigned lanes, double *out, const float *in) {
    for (unsigned i = 0; i < 16; i += lanes)
        EACH_LANE {
            float x = in[i + l];
            out[i + l] = roundf(x) + 8 * rintf(x) + 64 * (x < 0 ? -0.0f : truncf(x)) + (double)(unsigned long)fabsf(x * 1e18f);
        }
}

SPECIALIZE float halves(const _Float16 *h) {
    _Float16 product = h[0] * h[1] + h[2];
    return product;
}
