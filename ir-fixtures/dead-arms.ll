; A leaf that switches onto an intrinsic. The baseline cannot compile that arm, so it must be gone by then.
;
; RUN: llspec %s --name arms --lanes 1,8 --emit asm --deny-warnings
; RUN: FileCheck %s --check-prefix X8 < arms.x8.s
; RUN: FileCheck %s --check-prefix X1 < arms.x1.s
;
; X8-LABEL: rotate_x8:
; X8-NOT: call
; X8: vperm{{d|ps}}
; X1-LABEL: rotate_x1:
; X1-NOT: ymm
; X1: ret

target triple = "x86_64-unknown-linux-gnu"

define void @rotate(i32 "llspec.index" %lanes, ptr %row, ptr %order) "llspec.specialize" {
entry:
  switch i32 %lanes, label %done [ i32 8, label %eight ]
eight:
  call void @rotate_avx2(ptr %row, ptr %order)
  br label %done
done:
  ret void
}

define internal void @rotate_avx2(ptr %row, ptr %order) "llspec.inline" "target-features"="+avx2" {
  %values = load <8 x i32>, ptr %row, align 4
  %indexes = load <8 x i32>, ptr %order, align 4
  %moved = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> %values, <8 x i32> %indexes)
  store <8 x i32> %moved, ptr %row, align 4
  ret void
}
