/* Times three builds of one sort, in turns, and keeps each one's best. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef void Sort(uint32_t *items, uint32_t *scratch, size_t count);
Sort sort_up, written_up, pointer_up;

enum { ITEMS = 1 << 18, ROUNDS = 12 };
static uint32_t random_items[ITEMS], items[ITEMS], scratch[ITEMS / 2];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* Each run of `count` items is new to the branch predictor. */
static double nanoseconds_per_item(Sort *sort, size_t count) {
    memcpy(items, random_items, sizeof items);
    double start = now();
    for (size_t at = 0; at < ITEMS; at += count) sort(items + at, scratch, count);
    double time = now() - start;
    for (size_t at = 1; at < ITEMS; at++)
        if (at % count != 0 && items[at - 1] > items[at]) abort();
    return time / ITEMS;
}

int main(void) {
    Sort *sorts[] = {sort_up, written_up, pointer_up};
    for (size_t at = 0; at < ITEMS; at++) random_items[at] = (uint32_t)rand();
    printf("ns per item\n%8s %12s %12s %12s %20s\n", "items", "llspec", "written in", "pointer", "llspec / written in");
    for (size_t count = 64; count <= ITEMS; count *= 64) {
        double best[] = {1e9, 1e9, 1e9};
        for (int turn = 0; turn < 3 * ROUNDS; turn++) {
            double time = nanoseconds_per_item(sorts[turn % 3], count);
            if (time < best[turn % 3]) best[turn % 3] = time;
        }
        printf("%8zu %12.2f %12.2f %12.2f %20.3f\n", count, best[0], best[1], best[2], best[0] / best[1]);
    }
}
