#include "../case.h"

#include "counter.h"

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" Counter ENTRY(sums, const int *);
extern "C" int third(const int *);

int main() {
    int in[16] = {1, 2, 3};
    Counter counter = CALL(sums, in);
    int first = counter.next(), second = counter.next();
    printf("%d %d %d\n", first, second, third(in));
}
