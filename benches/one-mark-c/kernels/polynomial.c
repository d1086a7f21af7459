/* Horner's rule with explicit fused multiply-adds, two calls down. */
#include "../kernel.h"
#include <math.h>

static float cubic(float x) { return fmaf(fmaf(fmaf(0.25f, x, -1.5f), x, 3), x, 0.125f); }

NOINLINE static void apply(float *restrict out, const float *x, size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = cubic(x[i]);
}

MARK uint64_t kernel(const struct input *in, union output *out) {
  apply(out->floats, in->x, in->count);
  return 0;
}
