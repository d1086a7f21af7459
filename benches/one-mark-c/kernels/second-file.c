/* A Hamming distance, whose loop is in second-file.helper.c. */
#include "../kernel.h"

uint64_t distance(const uint64_t *a, const uint64_t *b, size_t n);

MARK uint64_t kernel(const struct input *in, union output *out) {
  (void)out;
  return distance(in->bits, in->bits + in->count / 2, in->count / 2);
}
