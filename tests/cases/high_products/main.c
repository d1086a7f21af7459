#include "../case.h"

void ENTRY(lanes_of, unsigned long *, short *, const short *, const short *);
void whole(unsigned long *, short *, const short *, const short *, int);

int main(void) {
    short a[64], b[64], narrow[64];
    unsigned long wide[64];
    for (int i = 0; i < 64; i++) a[i] = 500 * i + 1, b[i] = -20000;
    CALL(lanes_of, wide, narrow, a, b);
    printf("%lx %d\n", wide[9], narrow[9]);
    whole(wide, narrow, a, b, 64);
    printf("%lx %d\n", wide[19], narrow[19]);
}
