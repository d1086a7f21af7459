#include "../case.h"

void ENTRY(report, int);
int ENTRY(indexed, int), ENTRY(stays, int);

int unmarked(int x) { return x + 100; }
int marked(int x) { return x + 200; }
int indexed(unsigned lanes, int x) { return lanes ? x + 300 : 0; }
int inlined(int x) { return x + 400; }
const int limit = 600;

int main(void) {
    CALL(report, 1);
    printf("%d %d\n", CALL(indexed, 2), CALL(stays, 2));
}
