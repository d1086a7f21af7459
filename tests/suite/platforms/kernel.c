/* Needs no header, so that it compiles for any target. */
#define SPECIALIZE __attribute__((annotate("llspec.specialize")))
#define MULTIVERSION __attribute__((annotate("llspec.multiversion")))
#define INDEX __attribute__((annotate("llspec.index")))

struct totals { unsigned long long sum, bits, calls; };
static unsigned calls;

SPECIALIZE unsigned lane_count(INDEX unsigned lanes) { return lanes; }

SPECIALIZE void scramble(INDEX unsigned lanes, unsigned char *restrict out, const unsigned *restrict in, unsigned n) {
    calls++;
    for (unsigned i = 0; i < n; i += lanes)
        for (unsigned l = 0; l < lanes; l++)
            out[i + l] = (unsigned char)(in[i + l] * 2654435761u >> 24);
}

/* Becomes a jump table, which Mach-O keeps among the instructions. */
__attribute__((noinline)) static unsigned step(unsigned kind, unsigned x) {
    switch (kind) {
    case 0: return x * 3;
    case 1: return x >> 2;
    case 2: return x ^ 0x55;
    case 3: return x ? (unsigned)__builtin_clz(x) : 32;
    case 4: return x ? (unsigned)__builtin_ctz(x) : 32;
    case 5: return __builtin_bswap32(x);
    default: return x;
    }
}

/* A hidden result pointer, and more arguments than any convention has registers for. */
MULTIVERSION struct totals measure(const unsigned char *in, unsigned n, int a, int b, int c, int d, int e, int f,
                                   signed char g, short h) {
    unsigned squares = 0, bits = 0;
    for (unsigned i = 0; i < n; i++)
        squares += (unsigned)(in[i] * in[i]);
    for (unsigned i = 0; i < n; i++)
        bits += (unsigned)__builtin_popcount(step(i % 7, in[i]));
    return (struct totals){squares + (unsigned)(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h), bits, calls};
}
