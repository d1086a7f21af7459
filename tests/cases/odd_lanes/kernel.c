/* Lanes of types that no vector holds, or that a vector would lay out differently. */
#include "../case.h"

#include <stdbool.h>

#define EACH for (unsigned i = 0; i < 16; i += lanes) EACH_LANE
struct bits { unsigned low : 3; int high : 9; bool flag : 1; };
struct __attribute__((packed)) record { char tag; long value; short small; };
struct point { float x, y, z; };

static int twice(int x) { return 2 * x; }
static int negate(int x) { return -x; }

SPECIALIZE void report(INDEX unsigned lanes, const int *in) {
    long double extended[16];
    unsigned __int128 wide[16];
    _Complex double complex[16];
    struct bits bits[16] = {0};
    struct record records[16];
    struct point points[16];
    bool odd[16];
    const int *pointers[16];
    int (*functions[16])(int), called[16];
    union { unsigned words[16]; unsigned char bytes[64]; } both;

    EACH extended[i + l] = in[i + l] / 3.0L, wide[i + l] = (unsigned __int128)in[i + l] << 62;
    EACH complex[i + l] = __builtin_complex(1.0, (double)in[i + l]), complex[i + l] *= complex[i + l];
    EACH bits[i + l].low = (unsigned)in[i + l], bits[i + l].high = -in[i + l], bits[i + l].flag = in[i + l] & 2;
    EACH records[i + l] = (struct record){(char)(i + l), in[i + l], 3}, points[i + l] = (struct point){1, in[i + l], 2};
    EACH odd[i + l] = in[i + l] & 1, pointers[i + l] = in + 15 - (i + l), both.words[i + l] = in[i + l] * 0x01020304u;
    EACH functions[i + l] = odd[i + l] ? twice : negate;
    EACH called[i + l] = functions[i + l](*pointers[i + l]) + both.bytes[i + l + 5];

    double total = 0;
    EACH total = total * 1.5 + (double)extended[i + l] + (double)(wide[i + l] >> 63) + __imag__ complex[i + l];
    EACH total = total * 1.5 + bits[i + l].low + bits[i + l].high + bits[i + l].flag + called[i + l];
    EACH total = total * 1.5 + records[i + l].tag + records[i + l].value + points[i + l].y + points[i + l].z;
    printf("%.12g\n", total);
}
