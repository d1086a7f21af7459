/* One step makes a table of integers and a table of floats, from functions of this file. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

/* C has no generics, so the fallback tells the two types apart by the function. */
typedef void (*any_function)(void);
LLSPEC_STEP void tabulate(void *table, unsigned count, any_function f);

static uint32_t crc_of_byte(unsigned byte) {
  for (int bit = 0; bit < 8; bit++) byte = byte >> 1 ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
}

static float weight(unsigned lane) { return 1.0f / (float)(lane + 1); }

void tabulate(void *table, unsigned count, any_function f) {
  for (unsigned i = 0; i < count; i++)
    if (f == (any_function)weight)
      ((float *)table)[i] = weight(i);
    else
      ((uint32_t *)table)[i] = ((uint32_t (*)(unsigned))f)(i);
}

LLSPEC_SPECIALIZE uint32_t crc32_of(const uint8_t *bytes, size_t size) {
  uint32_t table[256], crc = ~0u;
  tabulate(table, 256, (any_function)crc_of_byte);
  for (size_t i = 0; i < size; i++) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 255];
  return ~crc;
}

/* Weights the first `lanes` samples, and returns that count. */
LLSPEC_SPECIALIZE unsigned taper(LLSPEC_INDEX unsigned lanes, float *samples) {
  float weights[lanes];
  tabulate(weights, lanes, (any_function)weight);
  for (unsigned i = 0; i < lanes; i++) samples[i] *= weights[i];
  return lanes;
}
