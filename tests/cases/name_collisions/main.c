#include "../case.h"

int ENTRY(scale, int), ENTRY(steps, int);
int step_x8(int x) { return 100 * x; }

int main(void) {
    int first = CALL(scale, -1);
    printf("%d %d %d\n", first, CALL(scale, -1), CALL(steps, 2));
}
