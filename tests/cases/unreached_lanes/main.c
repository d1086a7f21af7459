#include "../case.h"

int ENTRY(divides, const int *), ENTRY(divides_in_place, int *, const int *), ENTRY(divides_after, int *, const int *, int);
int ENTRY(follows, const int *const *), ENTRY(counts, const int *), ENTRY(chain, int, void (*)(int *, int));

static void fill(int *to, int value) { *to = value + 1; }

int main(void) {
    _Alignas(64) int in[16] = {1, 3, 20}, out[16];
    _Alignas(128) const int *pointers[16] = {in, in + 1, in + 2};
    setbuf(stdout, 0);
    printf("%d\n", CALL(chain, 4, fill));
    printf("%d\n", CALL(divides_after, out, in, 0));
    printf("%d %d\n", CALL(follows, pointers), CALL(counts, in));
    printf("%d\n", CALL(divides, in));
    printf("%d\n", CALL(divides_in_place, out, in));
}
