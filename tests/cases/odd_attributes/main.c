#include "../case.h"

int ENTRY(all, int), peek(void);
int tentative = 100;

int main(void) {
    int first = CALL(all, 1), second = CALL(all, 1);
    printf("%d %d %d\n", first, second, peek());
}
