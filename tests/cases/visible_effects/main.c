#include "../case.h"

#include <stdatomic.h>
#include <sys/mman.h>

void ENTRY(smear, int *, const int *), ENTRY(clamp, int *), ENTRY(histogram, int *, const int *);
void ENTRY(count, atomic_int *, volatile int *);
int ENTRY(roots, double *), ENTRY(find, int *);

int main(void) {
    static const int read_only[16] = {1, 2, 3};
    int x[17] = {0}, bins[4] = {0}, port = 0;
    atomic_int total = 0;
    CALL(smear, x + 1, x);
    CALL(clamp, (int *)read_only);
    CALL(histogram, bins, x);
    CALL(count, &total, &port);
    printf("%d %d %d %d\n", x[16], bins[1], total, CALL(roots, (double[16]){4, [9] = -1}));

    int *end = (int *)mmap(0, 2 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + (1 << 14);
    mprotect(end, 1 << 16, PROT_NONE);
    end[-3] = end[-2] = 5;
    printf("%d\n", CALL(find, end - 3));
}
