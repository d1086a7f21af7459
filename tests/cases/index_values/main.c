#include "../case.h"

void ENTRY(report, const unsigned char *);

int main(void) { CALL(report, (const unsigned char *)"\1\2\3\4"); }
