// Words made of bytes, structs, transpositions and stores under a condition.
//
// RUN: llspec %s --name k --lanes 8 --only x8 --emit ll --deny-warnings && FileCheck %s < k.x8.ll
#include "support/lanes.h"

static uint32_t load_big(const uint8_t *p) { return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }
static void store_little(uint8_t *p, uint32_t x) { p[0] = x, p[1] = x >> 8, p[2] = x >> 16, p[3] = x >> 24; }

// CHECK-LABEL: @words_x8(
// CHECK: load <8 x i32>
// CHECK-NEXT: @llvm.bswap.v8i32
// CHECK-NEXT: mul <8 x i32>
// CHECK-NEXT: store <8 x i32>
void KERNEL(words, uint8_t *restrict out, const uint8_t *in) {
    EACH_LANE store_little(out + 4 * i, load_big(in + 4 * i) * 5);
}

// CHECK-LABEL: @transpose_x8(
// CHECK-NOT: insertelement
// CHECK-COUNT-24: shufflevector <8 x i32>
// CHECK-NOT: shufflevector
// CHECK: ret void
void KERNEL(transpose, uint32_t out[restrict 8][lanes], const uint32_t in[lanes][8]) {
    for (int word = 0; word < 8; word++) EACH_LANE out[word][i] = in[i][word];
}

typedef struct { float re, im; } Complex;
static Complex times(Complex a, Complex b) { return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

// CHECK-LABEL: @structs_x8(
// CHECK-COUNT-4: fmul <8 x float>
void KERNEL(structs, Complex *restrict y, const Complex *x) { EACH_LANE y[i] = times(y[i], x[i]); }

// AVX2 has no masked store of bytes.
// CHECK-LABEL: @capitals_x8(
// CHECK: store <32 x i8>
void KERNEL(capitals, char *text) {
    for (unsigned i = 0; i < 4 * lanes; i++)
        if (text[i] >= 'a' && text[i] <= 'z') text[i] -= 32;
}

// A lane that the program neither reads nor writes may be another thread's.
// CHECK-LABEL: @only_some_x8(
// CHECK-NOT: store <8 x i8>
// CHECK: @llvm.masked.store.v8i8
void KERNEL(only_some, char *restrict out, const char *in) { EACH_LANE if (in[i]) out[i] = 1; }

// CHECK-LABEL: @aligned_x8(
// CHECK: alloca {{.*}}, align 32
void observe(uint32_t *);
void KERNEL(aligned, uint32_t seed) {
    uint32_t rows[4][lanes];
    for (int row = 0; row < 4; row++) EACH_LANE rows[row][i] = seed * i + row;
    observe(rows[0]);
}

// Its caller passes two local arrays, so it needs no test for overlap, and takes them in registers.
// CHECK-LABEL: @two_arrays_x8(
// CHECK: call x86_regcallcc {{.*}}@mix_x8.apart(<8 x i32>
LLSPEC_SPECIALIZE void mix(LLSPEC_INDEX unsigned lanes, uint32_t *x, uint32_t *y) { EACH_LANE x[i] += y[i], y[i] ^= x[i]; }
void KERNEL(two_arrays, uint32_t *out) {
    uint32_t x[32], y[32];
    EACH_LANE x[i] = out[i], y[i] = i;
    mix(lanes, x, y);
    EACH_LANE out[i] = x[i] * y[i];
}

typedef struct { uint32_t lane[16]; } Words;
LLSPEC_INLINE static Words add_column(LLSPEC_INDEX unsigned lanes, Words sum, const uint32_t *rows) {
    EACH_LANE sum.lane[i] = sum.lane[i] * 3 + rows[4 * i];
    return sum;
}

// CHECK-LABEL: @columns_by_value_x8(
// CHECK: load <32 x i32>
// CHECK-NOT: load
// CHECK: ret void
void KERNEL(columns_by_value, uint32_t *out, const uint32_t *rows) {
    Words sum = {0};
    for (int column = 0; column < 4; column++) sum = add_column(lanes, sum, rows + column);
    EACH_LANE out[i] = sum.lane[i];
}
