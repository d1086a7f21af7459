/* A load under a condition must stay ahead of a store to the same place. LLVM 22 alone gets this wrong on AVX. */
#include "../case.h"

MULTIVERSION void take(int *restrict from, int *restrict to, const int *restrict wanted, int n) {
    for (int i = 0; i < n; i++) {
        int taken = 1;
        if (wanted[i]) taken = from[i], from[i] = 5;
        to[i] = taken;
    }
}

SPECIALIZE void take_lanes(INDEX unsigned lanes, int *from, int *restrict to, const int *restrict wanted,
                           void (*spoil)(int *)) {
    for (unsigned i = 0; i < 64; i += lanes) {
        int taken[lanes];
        EACH_LANE taken[l] = wanted[i + l] ? from[i + l] : (int)(i + l);
        for (unsigned l = i; l - i < lanes; l++) from[l] = 5;
        if (spoil) spoil(from);
        EACH_LANE to[i + l] = taken[l];
    }
}
