#include "../case.h"

#include "types.h"

#define FOUR long, long, long, long
double ENTRY(three_ints, FOUR, struct three, long), ENTRY(bytes, FOUR, struct bytes, long);
double ENTRY(unaligned, FOUR, struct unaligned, long), ENTRY(mixed, FOUR, long, struct mixed, double);
double ENTRY(small, FOUR, long, struct small, double), ENTRY(either, FOUR, long, union either, double);
double ENTRY(extended, FOUR, long, struct extended, double), ENTRY(two, FOUR, struct three, struct small);

int main(void) {
    printf("%g\n", CALL(three_ints, 1, 2, 3, 4, (struct three){{5, 6, 7}}, 8));
    printf("%g\n", CALL(bytes, 1, 2, 3, 4, (struct bytes){{5, [10] = 7}}, 8));
    printf("%g\n", CALL(unaligned, 1, 2, 3, 4, (struct unaligned){5, 7}, 8));
    printf("%g\n", CALL(mixed, 1, 2, 3, 4, 5, (struct mixed){6, 7}, 0.5));
    printf("%g\n", CALL(small, 1, 2, 3, 4, 5, (struct small){6, 7}, 0.5));
    printf("%g\n", CALL(either, 1, 2, 3, 4, 5, (union either){.i = 6}, 0.5));
    printf("%g\n", CALL(extended, 1, 2, 3, 4, 5, (struct extended){6}, 0.5));
    printf("%g\n", CALL(two, 1, 2, 3, 4, (struct three){{5, 6, 7}}, (struct small){8, 9}));
}
