/* The upper bits of a 64-bit product of 16-bit numbers keep their sign. LLVM 22 alone loses it in vector code. */
#include "../case.h"

SPECIALIZE void lanes_of(INDEX unsigned lanes, unsigned long *restrict wide, short *restrict narrow, const short *a,
                         const short *b) {
    for (unsigned i = 0; i < 64; i += lanes) EACH_LANE wide[i + l] = (unsigned long)((long)a[i + l] * b[i + l]) >> 16;
    for (unsigned i = 0; i < 64; i += lanes) EACH_LANE narrow[i + l] = (long)a[i + l] * b[i + l] >> 19;
}

MULTIVERSION void whole(unsigned long *restrict wide, short *restrict narrow, const short *a, const short *b, int n) {
    for (int i = 0; i < n; i++) wide[i] = (unsigned long)((long)a[i] * b[i]) >> 16;
    for (int i = 0; i < n; i++) narrow[i] = (long)a[i] * b[i] >> 19;
}
