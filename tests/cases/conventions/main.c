#include "../case.h"

#include "types.h"

long double ENTRY(extended, long double, int, long double);
_Complex long double rotate(_Complex long double, _Complex float);
__int128 ENTRY(wide, long, long, long, long, __int128, long);
double ENTRY(floats, double, double, double, double, double, double, double, float, double, float);
int ENTRY(aligned, char, struct aligned, struct packed);
__attribute__((ms_abi)) double ENTRY(windows, double, int, double, int, int);
__attribute__((preserve_most)) void ENTRY(careful, long *);
long ENTRY(even, long, long);

int main(int argc, char **argv) {
    long kept = argc, a = argv[0][0] * 0 + argc * 3;
    CALL(careful, &kept); /* the first call, which also detects the CPU */
    _Complex long double z = rotate(__builtin_complex(1.0L, 2.0L), __builtin_complex(0.5f, 4.0f));
    __int128 w = CALL(wide, 3, 4, 5, 6, (__int128)7 << 64 | 8, 9);
    printf("%ld %ld %Lg %Lg %Lg\n", kept, a, CALL(extended, 1.5L, 3, 0.25L), __real__ z, __imag__ z);
    printf("%ld %ld %g\n", (long)(w >> 64), (long)w, CALL(floats, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
    printf("%d %g\n", CALL(aligned, 1, (struct aligned){{[15] = 20}}, (struct packed){1, 300}), CALL(windows, 1.5, 2, 2.5, 4, 7));
    printf("%ld\n", CALL(even, 20000000, 0));
}
