#include "../case.h"

int ENTRY(threaded, int), ENTRY(relative, const char *), prepare(unsigned);

int main(void) {
    prepare(3);
    printf("%d %d\n", CALL(threaded, 5), CALL(relative, "\1\2\1\2"));
}
