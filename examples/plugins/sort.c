/* Sorts each run of `lanes` values, as the first pass of a merge sort does. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

/* The fallback, for a count that is known only at run time. */
LLSPEC_STEP void sort_network(int32_t *values, unsigned count) {
  for (unsigned i = 1; i < count; i++) {
    int32_t value = values[i];
    unsigned j = i;
    for (; j > 0 && values[j - 1] > value; j--) values[j] = values[j - 1];
    values[j] = value;
  }
}

/* Returns the length of the runs. */
LLSPEC_SPECIALIZE unsigned sort_runs(LLSPEC_INDEX unsigned lanes, int32_t *values, size_t runs) {
  for (size_t run = 0; run < runs; run++) sort_network(values + run * lanes, lanes);
  return lanes;
}
