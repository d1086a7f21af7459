/* The index may be anywhere and of any integer type, among parameters of the same type. */
#include "../case.h"

#include <stdbool.h>

struct big { long v[4]; };

SPECIALIZE unsigned last(unsigned n, unsigned step, INDEX unsigned lanes) {
    unsigned total = 0;
    for (unsigned i = 0; i < n; i += lanes)
        EACH_LANE total += (i + l) * step;
    return total;
}
SPECIALIZE int middle(signed char a, INDEX signed char lanes, signed char b) { return 16 / lanes * lanes * a - b; }
SPECIALIZE struct big after_result(long a, INDEX unsigned long lanes, long b) {
    return (struct big){{a, b, 16 % lanes, a - b}};
}
SPECIALIZE double spilled(int a, int b, int c, int d, int e, int f, INDEX short lanes, bool g, double x, short h) {
    return lanes ? a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + x * h : 0;
}
SPECIALIZE int unused(int x, INDEX int lanes) { return (void)lanes, x; }

/* Attributes that count parameters must count those of the clone. */
SPECIALIZE __attribute__((malloc, alloc_size(2), nonnull(3))) NOINLINE static char *
allocate(INDEX unsigned long lanes, unsigned long size, const char *text, unsigned long skip) {
    return __builtin_strcpy(__builtin_calloc(size, lanes > 0), text + skip);
}
SPECIALIZE char *shout(INDEX unsigned lanes, const char *text) {
    char *copy = allocate(lanes, 8, text, 1);
    copy[5] = __builtin_object_size(copy, 0) >= 8 ? '!' : '?';
    return copy;
}
