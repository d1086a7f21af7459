/* Tiny operations behind a table. No CPU level helps, so the mark must cost nothing. */
#include "../kernel.h"

static uint64_t add(uint64_t a, uint64_t b) { return a + b; }
static uint64_t subtract(uint64_t a, uint64_t b) { return a - b; }
static uint64_t multiply(uint64_t a, uint64_t b) { return a * (b | 1); }
static uint64_t flip(uint64_t a, uint64_t b) { return a ^ b; }

static uint64_t (*const operations[])(uint64_t, uint64_t) = {add, subtract, multiply, flip};

MARK uint64_t kernel(const struct input *in, union output *out) {
  (void)out;
  uint64_t value = 1;
  for (size_t i = 0; i < in->count; i++)
    value = operations[in->bytes[i] % 4](value, in->bits[i]);
  return value;
}
