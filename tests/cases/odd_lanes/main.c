#include "../case.h"

void ENTRY(report, const int *);

int main(void) { CALL(report, (int[]){3, 1, 4, 1, 5, 9, 2, 6, 5, 35, 89, 79, 32, 38, 46, 26}); }
