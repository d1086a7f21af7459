#include "../case.h"

#include "noisy.h"

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" int ENTRY(tickets, int), scalar_ticket();
extern "C" Noisy ENTRY(successor, Noisy);

int main() {
    for (int round = 0; round < 2; round++) {
        printf("%d\n", CALL(tickets, 16));
        printf("%d\n", scalar_ticket());
        printf("%d\n", shared().value++);
    }
    Noisy next = CALL(successor, Noisy{70});
}
