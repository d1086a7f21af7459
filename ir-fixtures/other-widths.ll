; A callee sees the value that it is passed: half of the lanes, or one that is known only at run time.
;
; RUN: llspec %s --name widths --lanes 8 --emit ll 2>&1 | FileCheck %s --check-prefix WARNING
; RUN: FileCheck %s < widths.x8.ll
;
; WARNING: warning: {{.*}}run time
; CHECK-LABEL: define {{.*}}@top_x8(i32 %n)
; CHECK: call {{.*}}@leaf_x8()
; CHECK: call {{.*}}@leaf_x8{{.*}}4{{.*}}()
; CHECK: call {{.*}}@leaf(i32 %n)

target triple = "x86_64-unknown-linux-gnu"

@seen = global i32 0

define void @top(i32 "llspec.index" %lanes, i32 %n) "llspec.specialize" {
  %half = udiv i32 %lanes, 2
  call void @leaf(i32 %lanes)
  call void @leaf(i32 %half)
  call void @leaf(i32 %n)
  ret void
}

define void @leaf(i32 "llspec.index" %lanes) "llspec.specialize" {
  store volatile i32 %lanes, ptr @seen
  ret void
}
