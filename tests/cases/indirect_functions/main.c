#include "../case.h"

int ENTRY(both, const int *);

int main(void) { printf("%d\n", CALL(both, (int[16]){1, 2, [15] = 30})); }
