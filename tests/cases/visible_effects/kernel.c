/* Overlapping, volatile and atomic accesses happen as the scalar loop has them, and nothing else is touched. */
#include "../case.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>

#define EACH for (unsigned i = 0; i < 16; i += lanes) EACH_LANE

SPECIALIZE void smear(INDEX unsigned lanes, int *to, const int *from) { EACH to[i + l] = from[i + l] + 1; }
SPECIALIZE void clamp(INDEX unsigned lanes, int *x) { EACH if (x[i + l] > 99) x[i + l] = 99; }
SPECIALIZE void histogram(INDEX unsigned lanes, int *bins, const int *in) { EACH bins[in[i + l] & 3]++; }
SPECIALIZE void count(INDEX unsigned lanes, atomic_int *total, volatile int *port) { EACH *total += ++*port; }

SPECIALIZE int roots(INDEX unsigned lanes, double *x) {
    errno = 0;
    EACH x[i + l] = sqrt(x[i + l]);
    return errno == EDOM;
}

static void release(int **held) { printf("released %d\n", **held); }
SPECIALIZE int find(INDEX unsigned lanes, int *in) {
    __attribute__((cleanup(release))) int *held = in;
    EACH if (!in[i + l]) return (int)(i + l);
    return -1;
}
