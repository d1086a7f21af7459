/* Java's string hash, `lanes` characters at a time. Each width needs its own table of powers. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

/* The fallback, for a lane count that is known only at run time. */
LLSPEC_STEP const uint32_t *powers(uint32_t base, unsigned highest) {
  static _Thread_local uint32_t table[257];
  table[highest] = 1;
  for (unsigned i = highest; i > 0; i--) table[i - 1] = table[i] * base;
  return table;
}

LLSPEC_SPECIALIZE uint32_t string_hash(LLSPEC_INDEX unsigned lanes, const uint8_t *text, size_t size) {
  const uint32_t *power = powers(31, lanes);
  uint32_t sums[lanes], hash = 0;
  for (unsigned i = 0; i < lanes; i++) sums[i] = 0;
  for (; size >= lanes; text += lanes, size -= lanes)
    for (unsigned i = 0; i < lanes; i++) sums[i] = sums[i] * power[0] + text[i];
  for (unsigned i = 0; i < lanes; i++) hash += sums[i] * power[i + 1];
  hash *= power[lanes - size];
  for (size_t i = 0; i < size; i++) hash += text[i] * power[lanes - size + 1 + i];
  return hash;
}
