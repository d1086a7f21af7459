/* What both workloads print: a checksum of every result, then the best time of each phase in ms. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 5, PHASES = 2 };

static uint64_t checksum;
static double best[PHASES] = {1e9, 1e9}, started;

static void absorb(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    checksum = (checksum ^ ((const unsigned char *)bytes)[i]) * 1099511628211u;
}

static double seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void start(void) { started = seconds(); }

static void stop(int phase) {
  double time = seconds() - started;
  best[phase] = time < best[phase] ? time : best[phase];
}

static void report(const char *first, const char *second) {
  printf("#%016llx %s %.1f %s %.1f\n", (unsigned long long)checksum, first, best[0] * 1e3, second,
         best[1] * 1e3);
}
