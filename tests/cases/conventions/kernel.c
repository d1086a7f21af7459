/* Every way of passing a value survives the dispatcher and the loss of the index. x86-64 only. */
#include "../case.h"

#include "types.h"

SPECIALIZE long double extended(INDEX unsigned lanes, long double a, int b, long double c) { return lanes ? a * b + c : 0; }
SPECIALIZE _Complex long double rotate(_Complex long double z, _Complex float w) { return z + w; }
SPECIALIZE __int128 wide(INDEX unsigned lanes, long a, long b, long c, long d, __int128 e, long f) {
    return lanes ? e * a + b + c + d - f : 0;
}
SPECIALIZE double floats(INDEX unsigned lanes, double a, double b, double c, double d, double e, double f,
                         double g, float h, double i, float j) {
    return lanes ? a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j : 0;
}
SPECIALIZE int aligned(INDEX unsigned lanes, char c, struct aligned a, struct packed p) {
    return lanes ? c + a.v[15] + p.b + (int)((unsigned long)&a % 64) : 0;
}
SPECIALIZE __attribute__((ms_abi)) double windows(INDEX unsigned lanes, double a, int b, double c, int d, int e) {
    return lanes ? a * b + c * d + e : 0;
}
SPECIALIZE __attribute__((preserve_most)) void careful(INDEX unsigned lanes, long *out) { *out += lanes > 0; }

SPECIALIZE static long odd(INDEX unsigned lanes, long n, long total);
SPECIALIZE long even(INDEX unsigned lanes, long n, long total) {
    if (n == 0)
        return total;
    __attribute__((musttail)) return odd(lanes, n - 1, total + 2);
}
NOINLINE static long unmarked(unsigned lanes, long n, long total) {
    __attribute__((musttail)) return even(lanes, n, total);
}
SPECIALIZE static long odd(INDEX unsigned lanes, long n, long total) {
    if (n % 1000 == 1)
        __attribute__((musttail)) return unmarked(lanes, n - 1, total);
    __attribute__((musttail)) return even(lanes, n - 1, total + 1);
}
