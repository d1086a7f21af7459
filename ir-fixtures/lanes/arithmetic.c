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
