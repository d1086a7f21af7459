; The smallest whole example, written directly in IR: y[i] += a * x[i], one vector at a time.
;
; RUN: llspec %s --lanes 1,4,8 --emit ll,header --deny-warnings
; RUN: FileCheck %s --check-prefix X8 < axpy.x8.ll
; RUN: FileCheck %s --check-prefix X1 < axpy.x1.ll
; RUN: FileCheck %s --check-prefix BASE < axpy.base.ll
; RUN: FileCheck %s --check-prefix HEADER < axpy.h

target triple = "x86_64-unknown-linux-gnu"

; The entry. Each variant gets a clone without %lanes, and the base gets a dispatcher.
;
; HEADER: void axpy_dispatch(
; BASE-DAG: define {{.*}}void @axpy(i64 {{.*}}%lanes,
; BASE-DAG: define {{.*}}void @axpy_dispatch(i32
; X8-LABEL: define {{.*}}void @axpy_x8(i32
; X8-DAG: add {{.*}}i64 %{{.*}}, 8
; X8-DAG: call {{.*}}void @step_x8(
define void @axpy(i64 "llspec.index" %lanes, i32 %a, ptr %x, ptr %y, i64 %length) "llspec.specialize" {
entry:
  br label %test
test:
  %at = phi i64 [ 0, %entry ], [ %end, %body ]
  %end = add nuw i64 %at, %lanes
  %fits = icmp ule i64 %end, %length
  br i1 %fits, label %body, label %done
body:
  %from = getelementptr inbounds i32, ptr %x, i64 %at
  %to = getelementptr inbounds i32, ptr %y, i64 %at
  call void @step(i64 %lanes, i32 %a, ptr %from, ptr %to)
  br label %test
done:
  ret void
}

; `specialize` keeps this a symbol and a call. Its loop runs %lanes times, so it becomes vector operations.
;
; X8-LABEL: define {{.*}}void @step_x8(i32
; X8: mul <8 x i32>
; X8-NEXT: add <8 x i32>
; X8-NEXT: store <8 x i32>
; X8-NOT: multiply_add
; X1-NOT: x i32>
define void @step(i64 "llspec.index" %lanes, i32 %a, ptr noalias %x, ptr noalias %y) "llspec.specialize" {
entry:
  br label %lane
lane:
  %i = phi i64 [ 0, %entry ], [ %next, %lane ]
  %from = getelementptr inbounds i32, ptr %x, i64 %i
  %to = getelementptr inbounds i32, ptr %y, i64 %i
  %factor = load i32, ptr %from
  %old = load i32, ptr %to
  %new = call i32 @multiply_add(i32 %a, i32 %factor, i32 %old)
  store i32 %new, ptr %to
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %lanes
  br i1 %more, label %lane, label %done
done:
  ret void
}

; `inline` leaves no symbol in a variant.
define internal i32 @multiply_add(i32 %a, i32 %b, i32 %c) "llspec.inline" {
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  ret i32 %sum
}
