/* A merge sort that takes its comparison as a pointer. The pointer is an index, so each caller that passes
 * a constant gets a clone with the comparison built in, as it would from a C++ template. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int Comparison(uint32_t, uint32_t);

/* The benchmark writes the comparison in here, for reference. */
#ifndef COMPARE
#define COMPARE compare
#endif

LLSPEC_INLINE static void insertion_sort(uint32_t *items, size_t count, LLSPEC_INDEX Comparison *compare) {
    for (size_t next = 1; next < count; next++) {
        uint32_t item = items[next];
        size_t at = next;
        for (; at > 0 && COMPARE(item, items[at - 1]) < 0; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

/* `scratch` has room for half of the items. */
LLSPEC_SPECIALIZE void sort(uint32_t *items, uint32_t *scratch, size_t count, LLSPEC_INDEX Comparison *compare) {
    if (count <= 16) {
        insertion_sort(items, count, compare);
        return;
    }
    size_t half = count / 2, left = 0, right = half, out = 0;
    sort(items, scratch, half, compare);
    sort(items + half, scratch, count - half, compare);
    memcpy(scratch, items, half * sizeof *items);
    while (left < half && right < count) {
        int take_right = COMPARE(items[right], scratch[left]) < 0;
        items[out++] = take_right ? items[right] : scratch[left];
        right += take_right, left += !take_right;
    }
    memcpy(items + out, scratch + left, (half - left) * sizeof *items);
}

static int ascending(uint32_t a, uint32_t b) { return (a > b) - (a < b); }
static int descending(uint32_t a, uint32_t b) { return ascending(b, a); }

LLSPEC_SPECIALIZE void sort_up(uint32_t *items, uint32_t *scratch, size_t count) {
    sort(items, scratch, count, ascending);
}

LLSPEC_SPECIALIZE void sort_down(uint32_t *items, uint32_t *scratch, size_t count) {
    sort(items, scratch, count, descending);
}
