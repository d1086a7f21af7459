; Rust's `as` from floats to integers is vector code, and still saturates. The program returns 0 if it does.
;
; RUN: llspec %s --lanes 1,8 --emit lib,asm --deny-warnings && FileCheck %s < saturate.x8.s
; RUN: clang-22 libsaturate.a -o main && LLSPEC_VARIANT=x1 ./main && ./main
;
; CHECK-NOT: cvttss2si
; CHECK: vcvttps2dq {{.*}}ymm
; CHECK-NOT: cvttss2si

target triple = "x86_64-unknown-linux-gnu"

; NaN, both infinities, and the edges of each type.
@floats = global [8 x float] [float 0x7FF8000000000000, float 0x7FF0000000000000, float 0xFFF0000000000000,
  float 2147483648.0, float 2147483520.0, float -0.5, float 255.5, float 256.0]
@ints = global [8 x i32] zeroinitializer
@bytes = global [8 x i8] zeroinitializer

define void @convert(i64 "llspec.index" %lanes) "llspec.specialize" {
entry:
  br label %chunk
chunk:
  %at = phi i64 [ 0, %entry ], [ %end, %next.chunk ]
  br label %lane
lane:
  %i = phi i64 [ 0, %chunk ], [ %next, %lane ]
  %k = add nuw i64 %at, %i
  %from = getelementptr inbounds float, ptr @floats, i64 %k
  %to.int = getelementptr inbounds i32, ptr @ints, i64 %k
  %to.byte = getelementptr inbounds i8, ptr @bytes, i64 %k
  %float = load float, ptr %from
  %int = call i32 @llvm.fptosi.sat.i32.f32(float %float)
  %byte = call i8 @llvm.fptoui.sat.i8.f32(float %float)
  store i32 %int, ptr %to.int
  store i8 %byte, ptr %to.byte
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %lanes
  br i1 %more, label %lane, label %next.chunk
next.chunk:
  %end = add nuw i64 %at, %lanes
  %again = icmp ult i64 %end, 8
  br i1 %again, label %chunk, label %done
done:
  ret void
}

declare void @convert_dispatch()

define i32 @main() {
  call void @convert_dispatch()
  %ints = load <8 x i32>, ptr @ints, align 4
  %bytes = load <8 x i8>, ptr @bytes, align 1
  %a = icmp ne <8 x i32> %ints, <i32 0, i32 2147483647, i32 -2147483648, i32 2147483647, i32 2147483520, i32 0, i32 255, i32 256>
  %b = icmp ne <8 x i8> %bytes, <i8 0, i8 255, i8 0, i8 255, i8 255, i8 0, i8 255, i8 255>
  %either = or <8 x i1> %a, %b
  %wrong = call i1 @llvm.vector.reduce.or.v8i1(<8 x i1> %either)
  %status = zext i1 %wrong to i32
  ret i32 %status
}
