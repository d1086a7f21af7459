/* What the lanes after an early exit, or a later loop, would do must not happen: here it traps or never ends. */
#include "../case.h"

#define EACH for (unsigned i = 0; i < 16; i += lanes) EACH_LANE

SPECIALIZE int divides(INDEX unsigned lanes, const int *in) {
    int local[16];
    EACH local[i + l] = in[i + l];
    EACH if (100 / local[i + l] == 5) return (int)(i + l);
    return -1;
}

SPECIALIZE int divides_in_place(INDEX unsigned lanes, int *restrict out, const int *in) {
    EACH {
        out[i + l] = 1000 % in[i + l];
        if (in[i + l] == 20)
            return (int)(i + l);
    }
    return -1;
}

SPECIALIZE int divides_after(INDEX unsigned lanes, int *restrict out, const int *in, int by) {
    for (unsigned i = 0; i < 16; i += lanes) {
        EACH_LANE if (in[i + l] == 1) return (int)(i + l);
        int share = 100 / by;
        EACH_LANE out[l * share] = in[i + l];
    }
    return -1;
}

SPECIALIZE int follows(INDEX unsigned lanes, const int *const *pointers) {
    EACH if (*pointers[i + l] == 20) return (int)(i + l);
    return -1;
}

SPECIALIZE int counts(INDEX unsigned lanes, const int *in) {
    EACH {
        unsigned steps = 0;
        for (unsigned x = (unsigned)in[i + l]; !(x & 1); x >>= 1)
            steps += x % 3;
        if (steps > 2)
            return (int)(i + l);
    }
    return -1;
}

/* Each iteration's alloca lives on, though the loop also has a scope that ends. */
SPECIALIZE int chain(INDEX unsigned lanes, int n, void (*fill)(int *, int)) {
    int *kept[4];
    for (int round = 0; round < n; round++) {
        { int scratch[lanes]; fill(scratch, round); }
        fill(kept[round] = __builtin_alloca(lanes * sizeof(int)), round);
    }
    return *kept[0] + 10 * *kept[n - 1];
}
