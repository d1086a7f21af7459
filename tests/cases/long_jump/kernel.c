/* setjmp returns twice in a variant, and longjmp and pthread_exit leave one. */
#include "../case.h"

#include <pthread.h>
#include <setjmp.h>

INLINE static void scan(INDEX unsigned lanes, const int *in, jmp_buf out, volatile int *seen) {
    for (unsigned i = 0; i < 16; i += lanes)
        EACH_LANE {
            if (in[i + l] < 0)
                longjmp(out, (int)(i + l));
            ++*seen;
        }
}

INLINE static int attempt(INDEX unsigned lanes, const int *in) {
    jmp_buf here;
    volatile int seen = 0;
    if (setjmp(here))
        return -seen;
    scan(lanes, in, here, &seen);
    return seen;
}

SPECIALIZE int guarded(INDEX unsigned lanes, const int *in) {
    int total = in[0] * 1000;
    for (int round = 0; round < 3; round++) {
        total += 100;
        total += attempt(lanes, in);
    }
    return total;
}

SPECIALIZE void escape(INDEX unsigned lanes, const int *in, jmp_buf out, volatile int *seen) {
    scan(lanes, in, out, seen);
}

SPECIALIZE __attribute__((noreturn)) void leave(INDEX unsigned lanes, void *result) {
    pthread_exit(lanes ? result : 0);
}
