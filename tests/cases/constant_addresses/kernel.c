/* A constant has one address, and distinct constants have distinct ones. */
#include "../case.h"

static const int sentinel = 0, other = 0;
static const char name[] = "name";
static const struct node { const struct node *next; int value; } ring[2] = {{ring + 1, 1}, {ring, 2}};
static int counter;
static int *const pointers[] = {&counter, &counter};
static const int *const literal = (const int[]){1, 2, 3};
static const char *const words[] = {"zero", "one"};
static int helper(int x) { return x + 1; }
static int (*const helpers[])(int) = {helper, 0};

INLINE static const void *pick(int which) {
    const void *all[] = {&sentinel, &other, name + 1, ring[0].next, pointers[which & 1], literal,
                         words[which & 1], (const void *)helpers[which & 1], __func__};
    return all[which];
}

SPECIALIZE const void *from_variant(INDEX unsigned lanes, int which) { return lanes ? pick(which) : 0; }
const void *from_baseline(int which) { return pick(which); }
SPECIALIZE int is_sentinel(const void *p) { return p == &sentinel; }

SPECIALIZE int ring_length(const struct node *start) {
    int length = 1;
    for (const struct node *node = ring[0].next; node != start && length < 9; node = node->next)
        length += ++*pointers[length & 1];
    return length;
}
int ring_from_baseline(void) { return ring_length(ring) * 10 + counter; }
