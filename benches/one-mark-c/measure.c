/* measure COUNT ROUNDS LIBRARY...
 * Prints each library's best time for a call, in nanoseconds. The libraries take turns. The last one's
 * results must be those of the first, bit for bit. */
#include "kernel.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef uint64_t kernel_type(const struct input *, union output *);

static _Alignas(64) struct input in;
static _Alignas(64) union output out, expected;

static double nanoseconds(kernel_type *kernel, long calls) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (long call = 0; call < calls; call++)
    kernel(&in, &out);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / calls;
}

int main(int argc, char **argv) {
  int count = argc - 3;
  if (count < 1)
    return 2;
  in.count = strtoul(argv[1], NULL, 10);
  uint64_t state = 1;
  for (size_t i = 0; i < CAPACITY; i++) {
    in.bits[i] = state = state * 6364136223846793005u + 1442695040888963407u;
    in.a[i] = (int32_t)(state >> 32), in.b[i] = (int32_t)(state >> 20);
    in.x[i] = (float)in.a[i] / (1 << 24), in.bytes[i] = state >> 56;
  }

  kernel_type *kernels[count];
  double best[count];
  for (int k = 0; k < count; k++) {
    void *library = dlopen(argv[3 + k], RTLD_NOW);
    if (!library || !(kernels[k] = (kernel_type *)dlsym(library, "kernel")))
      return fprintf(stderr, "%s\n", dlerror()), 1;
    best[k] = nanoseconds(kernels[k], 1);
  }
  memset(&out, 0, sizeof out);
  if (kernels[0](&in, &expected) != kernels[count - 1](&in, &out) || memcmp(&out, &expected, sizeof out))
    return fprintf(stderr, "%s gives other results than %s\n", argv[argc - 1], argv[3]), 1;

  for (int round = atoi(argv[2]); round > 0; round--)
    for (int k = 0; k < count; k++) {
      double time = nanoseconds(kernels[k], 1 + (long)(200e3 / best[k]));
      best[k] = time < best[k] ? time : best[k];
    }
  for (int k = 0; k < count; k++)
    printf("%.1f%c", best[k], k + 1 < count ? ' ' : '\n');
  return 0;
}
