#include "distance.h"

uint64_t distance(const uint64_t *a, const uint64_t *b, size_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < count; i++)
    bits += __builtin_popcountll(a[i] ^ b[i]);
  return bits;
}
