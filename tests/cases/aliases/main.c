#include "../case.h"

int ENTRY(through, int), twice(int), twice_too(int), exported_negate(int), step_too(unsigned, int);
int by_strong_name(int), by_weak_name(int);
void *address(int);
extern int exported_hits;
int hook(int x) { return 1000 * x; }

int main(void) {
    int first = CALL(through, 3), second = step_too(3, 10);
    printf("%d %d %d %d\n", first, second, exported_hits, exported_negate(4));
    printf("%d %d\n", address(1) == (void *)twice, address(0) == (void *)exported_negate);
    printf("%d %d\n", by_strong_name(7), by_weak_name(8));
}
