/* Scales and clamps, in a helper that stays a call. */
#include "../kernel.h"

NOINLINE static void scale(int32_t *restrict out, const int32_t *a, const int32_t *b, size_t n) {
  for (size_t i = 0; i < n; i++) {
    int32_t value = (a[i] >> 16) * (b[i] >> 20);
    out[i] = value < -100000 ? -100000 : value > 100000 ? 100000 : value;
  }
}

MARK uint64_t kernel(const struct input *in, union output *out) {
  scale(out->ints, in->a, in->b, in->count);
  return 0;
}
