#include "../case.h"

int ENTRY(by_name, int), ENTRY(with_label, int), bare(int), other_name(int);

int main(void) { printf("%d %d %d %d\n", CALL(by_name, 1), CALL(with_label, 1), bare(1), other_name(1)); }
