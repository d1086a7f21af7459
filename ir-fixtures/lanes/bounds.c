// The ways that people write a loop over the lanes.
//
// RUN: llspec %s --name k --lanes 8 --only x8 --print-after vectorize --deny-warnings | FileCheck %s
#include "support/lanes.h"

// CHECK-LABEL: @two_tests_x8(
// CHECK: fmul <8 x float>
void KERNEL(two_tests, float *restrict y, const float *x, size_t n) {
    for (size_t j = 0; j < n; j += lanes)
        for (unsigned i = 0; i < lanes && j + i < n; i++) y[j + i] = x[j + i] * 3;
}

// CHECK-LABEL: @guarded_x8(
// CHECK: @llvm.masked.store.v8f32
void KERNEL(guarded, float *restrict y, const float *x, size_t n) {
    for (size_t j = 0; j < n; j += lanes) EACH_LANE if (j + i < n) y[j + i] = x[j + i] * 3;
}

// CHECK-LABEL: @at_most_x8(
// CHECK: fmul <8 x float>
// CHECK-NOT: fmul <
void KERNEL(at_most, float *restrict y, const float *x, size_t n) {
    for (size_t j = 0; j < n; j += lanes)
        for (size_t i = 0; i < (n - j < lanes ? n - j : lanes); i++) y[j + i] = x[j + i] * 3;
}

// CHECK-LABEL: @range_x8(
// CHECK: mul nsw <8 x i32>
// CHECK-NOT: mul nsw <
void KERNEL(range, int *restrict y, const int *x, size_t n) {
    EACH_CHUNK for (size_t k = j; k < j + lanes; k++) y[k] = x[k] * 3;
}

// CHECK-LABEL: @pointers_x8(
// CHECK: mul nsw <8 x i32>
void KERNEL(pointers, int *restrict y, const int *x) {
    for (const int *end = x + lanes; x < end;) *y++ = *x++ * 3;
}

// CHECK-LABEL: @backwards_x8(
// CHECK: mul nsw <8 x i32>
void KERNEL(backwards, int *restrict y, const int *x) {
    for (unsigned i = lanes; i--;) y[i] = x[i] * 3;
}

// LLVM turns the counter of a loop of two into a flag.
// CHECK-LABEL: @two_x8(
// CHECK: add <2 x i64>
void KERNEL(two, uint64_t *restrict y, const uint64_t *x) {
    for (unsigned i = 0; i < lanes / 4; i++) y[i] += x[i];
}

// CHECK-LABEL: @up_to_a_maximum_x8(
// CHECK: mul {{.*}}x i32>
void KERNEL(up_to_a_maximum, int *restrict y, const int *x) {
    for (unsigned i = 0; i < 16; i++) y[i] = i < lanes ? x[i] * 3 : 0;
}

// CHECK-LABEL: @two_counters_x8(
// CHECK: mul nsw <8 x i32>
void KERNEL(two_counters, int *restrict y, const int *x, size_t n) {
    for (size_t from = 0, to = lanes; n--; from += lanes, to += lanes)
        for (size_t k = from; k != to; k++) y[k] = x[k] * 3;
}

// CHECK-LABEL: @tests_at_both_ends_x8(
// CHECK: icmp eq <8 x i32>
bool KERNEL(tests_at_both_ends, const int *x) {
    const int *end = x + lanes;
    do
        if (x == end) return false;
    while (*x++ != 7);
    return true;
}
