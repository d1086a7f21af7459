/* Prints the time of a direct and of a dispatched call, for each variant that runs here. They take turns. */
#include "step.h"
#include <stdio.h>
#include <time.h>

enum { CALLS = 200000, ROUNDS = 200 };

#define LOOP(function)                                                                                       \
    __attribute__((noinline, aligned(64))) static void loop_##function(void) {                               \
        for (unsigned x = 0, i = 0; i < CALLS; i++)                                                          \
            x = function(x);                                                                                 \
    }
#define DIRECT(variant) LOOP(step_##variant)
#define ROW(variant) {#variant, loop_step_##variant},

VARIANTS(DIRECT)
LOOP(step_dispatch)

static void time_loop(void (*loop)(void), double *best) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    loop();
    clock_gettime(CLOCK_MONOTONIC, &end);
    double time = ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / CALLS;
    *best = time < *best ? time : *best;
}

int main(void) {
    struct {
        const char *name;
        void (*loop)(void);
    } variants[] = {VARIANTS(ROW)};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        if (step_select(variants[i].name))
            continue;
        double direct = 1e9, dispatched = 1e9;
        for (int round = 0; round < ROUNDS; round++) {
            time_loop(variants[i].loop, &direct);
            time_loop(loop_step_dispatch, &dispatched);
        }
        printf("%-4s direct %.2f ns, dispatched %.2f ns: %+.2f ns\n", variants[i].name, direct, dispatched,
               dispatched - direct);
    }
    return 0;
}
