#include "../case.h"

int ENTRY(by_name, int), ENTRY(with_label, int), bare(int), other_name(int);
void ENTRY(cleared, int *, const int *);

int main(void) {
    int out[16];
    CALL(cleared, out, (int[16]){[15] = 5});
    printf("%d %d %d %d %d\n", CALL(by_name, 1), CALL(with_label, 1), bare(1), other_name(1), out[15]);
}
