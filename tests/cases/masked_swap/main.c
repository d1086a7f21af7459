#include "../case.h"

void take(int *, int *, const int *, int), ENTRY(take_lanes, int *, int *, const int *, void (*)(int *));

int main(void) {
    for (int lanes = 0; lanes < 2; lanes++) {
        int from[64], to[64], wanted[64], sum = 0;
        for (int i = 0; i < 64; i++) from[i] = 100 + i, wanted[i] = i % 3;
        if (lanes) CALL(take_lanes, from, to, wanted, 0);
        else take(from, to, wanted, 64);
        for (int i = 0; i < 64; i++) sum += to[i];
        printf("%d\n", sum);
    }
}
