#include "../case.h"

int ENTRY(first_past, int *, unsigned long);
unsigned ENTRY(mirrored_bits, const int *);

int main(void) {
    int a[16] = {0}, b[16] = {1, 1, 0, 0, 1};
    printf("%d ", CALL(first_past, a, 12));
    printf("%d %u\n", CALL(first_past, a, 1ul << 59), CALL(mirrored_bits, b));
}
