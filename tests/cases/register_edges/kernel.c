/* Without the index, the next struct may fit in registers, and push a later argument out of them. */
#include "../case.h"

#include "types.h"

#define EDGE(name, type, value) \
    SPECIALIZE double name(INDEX unsigned lanes, long a, long b, long c, long d, type s, long z) { \
        return lanes ? a + 2 * b + 3 * c + 4 * d + 1000 * z + (value) : 0; \
    }
EDGE(three_ints, struct three, s.v[0] * 10 + s.v[2] * 100)
EDGE(bytes, struct bytes, s.v[0] * 10 + s.v[10] * 100)
EDGE(unaligned, struct unaligned, s.a * 10 + s.b * 100)

#define FULL(name, type, value) \
    SPECIALIZE double name(INDEX unsigned lanes, long a, long b, long c, long d, long e, type s, double x) { \
        return lanes ? a + 2 * b + 3 * c + 4 * d + 5 * e + x + (value) : 0; \
    }
FULL(mixed, struct mixed, s.x * 10 + s.tag * 100)
FULL(small, struct small, s.a * 10 + s.b * 100)
FULL(either, union either, s.i * 10)
FULL(extended, struct extended, s.x * 10)

SPECIALIZE double two(INDEX unsigned lanes, long a, long b, long c, long d, struct three s, struct small t) {
    return lanes ? a + b + c + d + s.v[1] * 10 + t.b * 100 : 0;
}
