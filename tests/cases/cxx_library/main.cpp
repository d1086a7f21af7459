#include "../case.h"

extern "C" void ENTRY(report, int);

int main() { CALL(report, 4); }
