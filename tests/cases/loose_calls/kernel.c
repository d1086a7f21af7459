/* Calls whose type is not the callee's, a variadic call out, and the frame builtins. */
#include "../case.h"

#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
#pragma clang diagnostic ignored "-Wcast-function-type"
#include <stdlib.h>

SPECIALIZE static int old_style(lanes, x) unsigned char lanes INDEX; short x; { return lanes ? x + 1 : 0; }
SPECIALIZE static unsigned typed(INDEX unsigned lanes, unsigned x) { return lanes ? x * 2 : 0; }
int unprototyped();

SPECIALIZE static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
SPECIALIZE NOINLINE void *caller(void) { return __builtin_return_address(0); }

SPECIALIZE void report(INDEX unsigned lanes, int *in) {
    qsort(in, 4, sizeof *in, compare);
    ((void (*)(unsigned, unsigned))typed)(lanes, 1);
    printf("%d %d %.1f\n", old_style(lanes, in[0]), unprototyped(lanes, in[3]), in[1] / 2.0);
}
