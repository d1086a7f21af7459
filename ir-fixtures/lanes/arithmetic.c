// Operations that have no instruction of their own.
//
// RUN: llspec %s --name k --lanes 8 --only x8 --emit asm --deny-warnings && FileCheck %s < k.x8.s
#include "support/lanes.h"

// CHECK-LABEL: divide_x8:
// CHECK-NOT: idiv
// CHECK: vdivpd
void KERNEL(divide, int *restrict y, const int *x) { EACH_LANE y[i] /= x[i]; }

// CHECK-LABEL: add_with_carry_x8:
// CHECK: vpaddq {{.*}}ymm
// CHECK: vpcmpgtq
void KERNEL(add_with_carry, uint64_t *restrict y, uint64_t *restrict carry, const uint64_t *x) {
    EACH_LANE carry[i] = __builtin_add_overflow(y[i], x[i], &y[i]);
}

// CHECK-LABEL: saturate_x8:
// CHECK: vpaddusb {{.*}}ymm
void KERNEL(saturate, uint8_t *restrict y, const uint8_t *x) {
    for (unsigned i = 0; i < 4 * lanes; i++) y[i] = y[i] + x[i] > 255 ? 255 : y[i] + x[i];
}

// CHECK-LABEL: root_x8:
// CHECK: vsqrtps {{.*}}ymm
void KERNEL(root, float *x) { EACH_LANE x[i] = sqrtf(x[i]); }

// CHECK-LABEL: scale_bytes_x8:
// CHECK-NOT: vpack
// CHECK: vpmullw {{.*}}ymm
// CHECK-NOT: vpack
// CHECK: vpaddusb {{.*}}ymm
void KERNEL(scale_bytes, uint8_t *restrict y, const uint8_t *x) {
    for (unsigned i = 0; i < 4 * lanes; i++) {
        unsigned sum = x[i] + (y[i] * x[i] + 127) / 255;
        y[i] = sum > 255 ? 255 : sum;
    }
}

// CHECK-LABEL: low_halves_x8:
// CHECK-COUNT-2: vpmuludq
// CHECK-NOT: vpmuludq
// CHECK: ret
void KERNEL(low_halves, uint64_t *restrict y, const uint64_t *x, size_t n) {
    EACH_LANE y[i] &= 0xffffff;
    while (n--) EACH_LANE y[i] = (uint64_t)(uint32_t)y[i] * (uint32_t)x[i] >> 33;
}

// CHECK-LABEL: lone_lane_x8:
// CHECK-NOT: {{mm|shld}}
// CHECK-COUNT-4: roll
// CHECK-NOT: {{mm|shld}}
// CHECK: ret
void KERNEL(lone_lane, uint32_t x[][lanes / 8]) {
    for (int row = 0; row < 4; row++)
        for (unsigned i = 0; i < lanes / 8; i++) x[row][i] = __builtin_rotateleft32(x[row][i] + x[row + 4][i], 7);
}

// CHECK-LABEL: gradient_x8:
// CHECK: vpsubw {{.*}}ymm
// CHECK: vpabsw {{.*}}ymm
void KERNEL(gradient, uint8_t *restrict y, const uint8_t *x) {
    for (unsigned i = 0; i < 2 * lanes; i++) y[i] = __builtin_abs(x[i] - 3 * x[i + 2]) >> 2;
}

// CHECK-LABEL: any_table_x8:
// CHECK: vpshufb {{.*}}ymm
void KERNEL(any_table, uint8_t *restrict y, const uint8_t *x, const uint8_t *table) {
    for (unsigned i = 0; i < 4 * lanes; i++) y[i] = table[x[i] & 15];
}

// CHECK-LABEL: fields_x8:
// CHECK-NOT: {{vpack|vperm}}
// CHECK: ret
void KERNEL(fields, uint32_t *restrict y, const uint8_t *x) {
    EACH_LANE y[i] = x[4 * i] * x[4 * i + 1] + x[4 * i + 2] * x[4 * i + 3];
}

// CHECK-LABEL: samples_x8:
// CHECK: vcvt{{t?}}ps2dq {{.*}}ymm
void KERNEL(samples, int16_t *restrict y, const float *x) { EACH_LANE y[i] = lrintf(x[i]); }
