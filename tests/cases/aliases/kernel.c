/* An alias has its target's address and body, and an alias of a variable is that variable. */
#include "../case.h"

SPECIALIZE int twice(int x) { return 2 * x; }
int twice_too(int) __attribute__((alias("twice")));
int hook(int) __attribute__((weak, alias("twice"))); /* main.c replaces it */

SPECIALIZE static int negate(int x) { return -x; }
int exported_negate(int) __attribute__((alias("negate")));

static int hits;
extern int exported_hits __attribute__((alias("hits")));
int plain(int x) { return x + 1; }
static int local_plain(int) __attribute__((alias("plain")));

SPECIALIZE int step(INDEX unsigned lanes, int x) { return lanes ? x + ++hits : 0; }
int step_too(unsigned, int) __attribute__((alias("step")));

SPECIALIZE int through(INDEX unsigned lanes, int x) {
    return step_too(lanes, twice_too(x) + hook(x) + exported_negate(x) + local_plain(x));
}
SPECIALIZE void *address(int which) { return which ? (void *)twice_too : (void *)negate; }

static int shared;
extern int strong __attribute__((alias("shared"))), replaceable __attribute__((weak, alias("shared")));
SPECIALIZE int by_strong_name(int x) { return shared = 1, strong = x, shared; }
SPECIALIZE int by_weak_name(int x) { return shared = 1, replaceable = x, shared; }
