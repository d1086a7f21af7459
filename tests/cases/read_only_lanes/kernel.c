/* A lane that stores nothing may be on a read-only page. Integer division stays exact, and a record keeps its bits. */
#include "../case.h"

SPECIALIZE void capitals(INDEX unsigned lanes, char *text) {
    for (unsigned i = 0; i < 64; i += lanes)
        EACH_LANE if (text[i + l] >= 'a') text[i + l] -= 32;
}

SPECIALIZE void divide(INDEX unsigned lanes, unsigned *restrict x, int *restrict y, const unsigned *by) {
    for (unsigned i = 0; i < 16; i += lanes)
        EACH_LANE x[i + l] /= by[i + l], y[i + l] %= (int)by[i + l];
}

SPECIALIZE float greatest(INDEX unsigned lanes, const float *x) {
    float record = -1;
    for (unsigned i = 0; i < 32; i += lanes)
        EACH_LANE if (x[i + l] > record) record = x[i + l];
    return record;
}

/* The table may end, at the end of a page, before the indexes' bits do. */
SPECIALIZE void translate(INDEX unsigned lanes, char *restrict out, const char *in, const char *table) {
    for (unsigned i = 0; i < 64; i += 4 * lanes)
        for (unsigned l = 0; l < 4 * lanes; l++) out[i + l] = table[in[i + l] & 15];
}
