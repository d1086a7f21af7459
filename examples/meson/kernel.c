#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

LLSPEC_SPECIALIZE uint32_t sum(LLSPEC_INDEX unsigned lanes, const uint32_t *values, size_t count) {
  uint32_t partial[lanes], total = 0;
  for (unsigned i = 0; i < lanes; i++)
    partial[i] = 0;
  for (; count >= lanes; values += lanes, count -= lanes)
    for (unsigned i = 0; i < lanes; i++)
      partial[i] += values[i];
  for (unsigned i = 0; i < lanes; i++)
    total += partial[i];
  while (count--)
    total += *values++;
  return total;
}
