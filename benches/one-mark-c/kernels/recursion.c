/* A dot product by halves. */
#include "../kernel.h"

static uint32_t dot(const int32_t *a, const int32_t *b, size_t n) {
  if (n > 256)
    return dot(a, b, n / 2) + dot(a + n / 2, b + n / 2, n - n / 2);
  uint32_t sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += (uint32_t)a[i] * (uint32_t)b[i];
  return sum;
}

MARK uint64_t kernel(const struct input *in, union output *out) {
  (void)out;
  return dot(in->a, in->b, in->count);
}
