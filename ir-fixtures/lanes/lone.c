// At one lane, a kept function gets a struct's first lane as a number. Inside a vector, each call would wait for
// the one before.
//
// RUN: llspec %s --name k --lanes 1 --only x1 --emit ll --deny-warnings && FileCheck %s < k.x1.ll
#include "support/lanes.h"

typedef struct { uint32_t lane[16]; } Words;

LLSPEC_SPECIALIZE static Words square(LLSPEC_INDEX unsigned lanes, Words x) {
    EACH_LANE x.lane[i] *= x.lane[i];
    return x;
}

// CHECK-LABEL: @squares_x1(
// CHECK-NOT: insertelement
// CHECK: call x86_regcallcc { i32, <3 x i32>,
void KERNEL(squares, uint32_t *values, unsigned count) {
    for (unsigned at = 0; at < count; at += lanes) {
        Words x;
        EACH_LANE x.lane[i] = values[at + i];
        x = square(lanes, x);
        EACH_LANE values[at + i] = x.lane[i];
    }
}
