// A lane loop that stays scalar gets a warning with its line and the reason. No other loop gets one.
//
// RUN: llspec %s --name k --lanes 1,8 2>&1 | FileCheck %s --implicit-check-not warning
#include "support/lanes.h"

float outside(float);

// CHECK: warning: a lane loop stays scalar, because it calls `outside`
// CHECK-NEXT: scalar.c:[[#@LINE+1]], in `calls`
void KERNEL(calls, float *x) { EACH_LANE x[i] = outside(x[i]); }

// CHECK: warning: {{.*}} a lane uses memory that another lane stores to
void KERNEL(histogram, uint32_t *restrict counts, const uint8_t *x) { EACH_LANE counts[x[i]]++; }

// CHECK: warning: {{.*}} each lane needs a value from the lane before it
uint32_t KERNEL(hash, const uint8_t *x, uint32_t state) {
    EACH_LANE state = state * 31 + x[i];
    return state;
}

// CHECK: warning: {{.*}} another order would round differently
float KERNEL(ordered, const float *x, size_t n) {
    float total = 0;
    EACH_CHUNK EACH_LANE total += x[j + i];
    return total;
}

float KERNEL(added_once, const float *x) {
    float total = 0;
    EACH_LANE total += x[i];
    return total;
}
