#include "../case.h"

const void *ENTRY(from_variant, int), *from_baseline(int);
int is_sentinel(const void *), ring_from_baseline(void);

int main(void) {
    for (int which = 0; which < 9; which++)
        printf("%d%d ", CALL(from_variant, which) == from_baseline(which), is_sentinel(from_baseline(which)));
    printf("%d\n", ring_from_baseline());
}
