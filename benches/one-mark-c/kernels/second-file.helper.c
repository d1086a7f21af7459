#include "../kernel.h"

uint64_t distance(const uint64_t *a, const uint64_t *b, size_t n) {
  uint64_t sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += (uint64_t)__builtin_popcountll(a[i] ^ b[i]);
  return sum;
}
