#include "../case.h"

void ENTRY(contracted, float *), ENTRY(rounded, double *, const float *);
double ENTRY(upward, double, double, double);
float halves(const _Float16 *);

int main(void) {
    float x[16], in[16];
    double out[16];
    for (int i = 0; i < 16; i++)
        x[i] = 1.0f + 0x1p-13f * (float)(i + 1), in[i] = (float)i * 1.25f - 2.5f;
    CALL(contracted, x);
    CALL(rounded, out, in);
    printf("%a %a %a\n", x[0], x[14], CALL(upward, 1 + 0x1p-30, 1 + 0x1p-30, -1));
    printf("%a %a %a %a\n", out[0], out[2], out[4], out[15]);
    printf("%a\n", halves((_Float16[]){1.001f16, 1.003f16, -1.0f16}));
}
