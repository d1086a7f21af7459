#include "../case.h"

long ENTRY(give, long);

int main(void) { printf("%ld\n", CALL(give, 2)); }
