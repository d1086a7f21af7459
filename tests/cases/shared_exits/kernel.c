/* A loop that leaves by two tests, of which only one differs from lane to lane. */
#include "../case.h"

SPECIALIZE int first_past(INDEX unsigned lanes, int *a, unsigned long k) {
    for (unsigned i = 0; i < 16; i += lanes) {
        for (unsigned l = 0; l < (k % 19 < lanes ? k % 19 : lanes); l++) {
            if (l < k % 9) continue;
            if (k >> 59 & 1) break;
        }
        EACH_LANE a[i + l] += 1;
    }
    return a[15];
}

/* Each bit comes from another lane's test. */
SPECIALIZE unsigned mirrored_bits(INDEX unsigned lanes, const int *a) {
    unsigned bits = 0, wanted = 0;
    int is_set[lanes];
    EACH_LANE is_set[l] = a[l] > 0;
    EACH_LANE bits |= (unsigned)is_set[lanes - 1 - l] << l;
    for (volatile unsigned l = 0; l < lanes; l++) wanted |= (unsigned)(a[l] > 0) << (lanes - 1 - l);
    return bits == wanted;
}
