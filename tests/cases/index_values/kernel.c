/* A callee sees exactly what it is passed: halves down to zero, negative, narrowed, changed or huge values. */
#include "../case.h"

SPECIALIZE static long echo(INDEX long lanes) { return lanes; }
SPECIALIZE static int narrow(INDEX unsigned char lanes) { return lanes; }
SPECIALIZE static int flag(INDEX _Bool lanes) { return lanes ? 5 : 6; }
SPECIALIZE static int pair(INDEX int lanes, INDEX int rows) { return lanes - 2 * rows; }
SPECIALIZE static unsigned share(INDEX unsigned lanes, unsigned n) { return lanes ? n / lanes : 0; }

INLINE static unsigned fold(INDEX unsigned lanes, unsigned *v) {
    if (lanes == 1)
        return v[0];
    for (unsigned l = 0; l < lanes / 2; l++)
        v[l] += v[l + lanes / 2];
    return fold(lanes / 2, v);
}

SPECIALIZE static unsigned count(INDEX unsigned lanes, const unsigned char *in) {
    unsigned total = 0;
    EACH_LANE total += in[l & 3];
    return total;
}

NOINLINE static void bump(unsigned *value) { *value += 2; }
SPECIALIZE static unsigned changed(INDEX unsigned lanes) {
    bump(&lanes);
    return (unsigned)echo(lanes);
}

SPECIALIZE void report(INDEX unsigned lanes, const unsigned char *in) {
    long n = lanes, steps = 0;
    unsigned v[lanes];
    EACH_LANE v[l] = 48 / lanes;
    for (unsigned width = lanes; width; width--)
        steps += echo(width) - width + 1;
    printf("%ld %ld %ld %ld\n", echo(-n) + n, echo(n << 40) / n, echo(in[0] ? n : 0) - n, steps - n);
    printf("%d %d %d %ld\n", narrow(lanes * 256 + 200), flag(lanes), flag(0), pair(lanes, lanes + 1) + n);
    printf("%u %u %ld\n", share(lanes / 32, 9), fold(lanes, v), changed(lanes) - n);
    printf("%u %u\n", count(0, in), count(1u << 20, in));
}
