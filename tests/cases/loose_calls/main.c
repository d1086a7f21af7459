#include "../case.h"

void ENTRY(report, int *), *caller(void);

int main(void) {
    CALL(report, (int[]){9, 3, 7, 1});
    for (int call = 0; call < 2; call++)
        printf("%d\n", (unsigned long)((char *)caller() - (char *)main) < 512);
}
