/* Quantizes with floor and rint, which the baseline has no instruction for. */
#include "../kernel.h"
#include <math.h>

NOINLINE static void quantize(float *restrict out, const float *x, size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = floorf(x[i] * 16) + rintf(x[i]);
}

MARK uint64_t kernel(const struct input *in, union output *out) {
  quantize(out->floats, in->x, in->count);
  return 0;
}
