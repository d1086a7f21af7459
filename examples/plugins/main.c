/* Checks each example against plain code, in the variant that LLSPEC_VARIANT or the CPU picks. */
#include "plugins.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint32_t string_hash(unsigned lanes, const uint8_t *text, size_t size);
uint32_t crc32_of(const uint8_t *bytes, size_t size);

enum { MOST_LANES = 256, RUNS = 500 };

static int compare(const void *a, const void *b) {
  int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
  return (x > y) - (x < y);
}

int main(void) {
  static const uint8_t text[] = "The quick brown fox jumps over the lazy dog";
  uint32_t hash = 0;
  for (size_t size = 0; size < sizeof text; hash = hash * 31 + text[size++])
    assert(string_hash_dispatch(text, size) == hash && string_hash(3, text, size) == hash);

  static int32_t values[RUNS * MOST_LANES], sorted[RUNS * MOST_LANES];
  for (size_t i = 0; i < RUNS * MOST_LANES; i++) values[i] = sorted[i] = rand() % 2001 - 1000;
  unsigned lanes = sort_runs_dispatch(values, RUNS);
  for (size_t run = 0; run < RUNS; run++) qsort(sorted + run * lanes, lanes, sizeof *sorted, compare);
  assert(memcmp(values, sorted, sizeof values) == 0);

  assert(crc32_of(text, sizeof text - 1) == 0x414fa339);
  float samples[MOST_LANES];
  for (unsigned i = 0; i < MOST_LANES; i++) samples[i] = 1;
  lanes = taper_dispatch(samples);
  for (unsigned i = 0; i < MOST_LANES; i++) assert(samples[i] == (i < lanes ? 1.0f / (float)(i + 1) : 1));

  printf("%s: ok\n", plugins_variant());
}
