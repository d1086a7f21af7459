/* Column operators, picked from a constant table. */
#include "../kernel.h"

#define OPERATOR(name, value)                                                           \
  static void name(int32_t *restrict out, const int32_t *a, const int32_t *b, size_t n) { \
    for (size_t i = 0; i < n; i++)                                                      \
      out[i] = (int32_t)(value);                                                        \
  }
OPERATOR(product, (uint32_t)a[i] * (uint32_t)b[i])
OPERATOR(least, a[i] < b[i] ? a[i] : b[i])
OPERATOR(shifted, a[i] >> (b[i] & 31))
OPERATOR(seventh, a[i] / 7 + (b[i] & 1))

static void (*const operators[])(int32_t *, const int32_t *, const int32_t *, size_t) = {
    product, least, shifted, seventh};

MARK uint64_t kernel(const struct input *in, union output *out) {
  size_t step = in->count / 4;
  for (size_t part = 0; part < 4; part++) {
    size_t at = part * step;
    operators[(in->bytes[0] + part) % 4](out->ints + at, in->a + at, in->b + at, step);
  }
  return 0;
}
