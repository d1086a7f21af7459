#include "../case.h"

int first(int), second(int);

int main(void) { printf("%d %d\n", first(2), second(2)); }
