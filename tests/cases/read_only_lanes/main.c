#include "../case.h"
#include <math.h>
#include <string.h>
#include <sys/mman.h>

void ENTRY(capitals, char *), ENTRY(divide, unsigned *, int *, const unsigned *);
void ENTRY(translate, char *, const char *, const char *);
float ENTRY(greatest, const float *);

int main(void) {
    char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(pages, 'a', 4096), memset(pages + 4096, 'B', 4096);
    mprotect(pages + 4096, 4096, PROT_READ);
    CALL(capitals, pages + 4096 - 21), CALL(capitals, pages + 5000);
    printf("%.30s\n", pages + 4096 - 25);

    char digits[64] = "1234567", text[65] = "";
    mprotect(pages + 4096, 4096, PROT_NONE);
    for (char *table = pages + 4096 - 8; table > pages + 4000; table -= 50) {
        CALL(translate, text, digits, memcpy(table, "_abcdefg", 8));
        printf("%.10s\n", text);
    }

    unsigned x[16], by[16] = {1, 2, 3, 7, -1u, -2u, 1u << 31, 65535, 65537, 0x7fffffff, 49, 10, 641, -3u, 5, 255};
    int y[16];
    for (int i = 0; i < 16; i++) x[i] = -1u - i / 8, y[i] = i % 2 ? -0x7fffffff - 1 : 0x7fffffff;
    CALL(divide, x, y, by);
    for (int i = 0; i < 16; i++) printf("%u %d\n", x[i], y[i]);

    printf("%g\n", CALL(greatest, (float[32]){NAN, -2, -0.0f, [20] = NAN}));
}
