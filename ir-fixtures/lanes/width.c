// A variant that prefers 256-bit vectors splits its lanes into those, though its CPU has wider ones.
//
// RUN: llspec %s --name k --variant half:lanes=32,cpu=x86-64-v4,width=256 --emit asm && FileCheck %s < k.half.s
#include "support/lanes.h"

// CHECK-LABEL: rotate_half:
// CHECK-NOT: zmm
// CHECK-COUNT-4: vprold {{.*}}ymm
// CHECK-NOT: zmm
// CHECK: ret
void KERNEL(rotate, uint32_t *x) { EACH_LANE x[i] = x[i] << 7 | x[i] >> 25; }
