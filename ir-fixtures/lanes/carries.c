// Variables that pass from each lane to the next.
//
// RUN: llspec %s --name k --lanes 8 --only x8 --emit ll --deny-warnings && FileCheck %s < k.x8.ll
#include "support/lanes.h"

// CHECK-LABEL: @sum_x8(
// CHECK: phi <8 x i32>
unsigned KERNEL(sum, const unsigned *x, size_t n) {
    unsigned total = 0;
    EACH_CHUNK EACH_LANE total += x[j + i];
    return total;
}

// CHECK-LABEL: @differences_x8(
// CHECK: sub nsw <8 x i32>
void KERNEL(differences, int *restrict y, const int *x, size_t n) {
    int previous = 0;
    EACH_CHUNK EACH_LANE y[j + i] = x[j + i] - previous, previous = x[j + i];
}

// CHECK-LABEL: @running_total_x8(
// CHECK-COUNT-4: add <8 x i32>
void KERNEL(running_total, int *x, size_t n) {
    int total = 0;
    EACH_CHUNK EACH_LANE x[j + i] = total += x[j + i];
}

// CHECK-LABEL: @greatest_x8(
// CHECK: fcmp ogt <8 x float>
float KERNEL(greatest, const float *x, size_t n) {
    float record = x[0];
    EACH_CHUNK EACH_LANE if (x[j + i] > record) record = x[j + i];
    return record;
}

// CHECK-LABEL: @position_of_least_x8(
// CHECK: icmp {{.*}} <8 x i32>
size_t KERNEL(position_of_least, const int *x, size_t n) {
    int record = x[0];
    size_t at = 0;
    EACH_CHUNK EACH_LANE if (x[j + i] < record) record = x[j + i], at = j + i;
    return at;
}
