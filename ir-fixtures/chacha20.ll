; Generated from examples/chacha20/chacha20.c by scripts/regenerate-fixtures, which keeps these first lines.
;
; RUN: llspec %s --lanes 8 --only x8 --emit ll --deny-warnings
; RUN: FileCheck %s --implicit-check-not @line --implicit-check-not @rounds < chacha20.x8.ll
;
; CHECK: define {{.*}}x86_regcallcc {{.*}}@double_round_x8
; CHECK-COUNT-32: call <8 x i32> @llvm.fshl.v8i32
; CHECK: define {{.*}}@core_x8(
; CHECK: call {{.*}}@double_round_x8
; CHECK: shufflevector <8 x i32>

; ModuleID = 'examples/chacha20/chacha20.c'
source_filename = "examples/chacha20/chacha20.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [13 x i8] c"llspec.index\00", section "llvm.metadata"
@.str.1 = private unnamed_addr constant [29 x i8] c"examples/chacha20/chacha20.c\00", section "llvm.metadata"
@.str.2 = private unnamed_addr constant [20 x i8] c"llspec.index=rounds\00", section "llvm.metadata"
@.str.3 = private unnamed_addr constant [17 x i8] c"expand 32-byte k\00", align 1
@.str.4 = private unnamed_addr constant [18 x i8] c"llspec.specialize\00", section "llvm.metadata"
@.str.5 = private unnamed_addr constant [14 x i8] c"llspec.inline\00", section "llvm.metadata"
@llvm.global.annotations = appending global [15 x { ptr, ptr, ptr, i32, ptr }] [{ ptr, ptr, ptr, i32, ptr } { ptr @chacha_xor, ptr @.str.4, ptr @.str.1, i32 152, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @encrypt_text, ptr @.str.5, ptr @.str.1, i32 136, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @chacha20_xor, ptr @.str.4, ptr @.str.1, i32 159, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @encrypt_blocks, ptr @.str.5, ptr @.str.1, i32 128, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @encrypt_short, ptr @.str.4, ptr @.str.1, i32 113, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @core, ptr @.str.4, ptr @.str.1, i32 54, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @apply, ptr @.str.5, ptr @.str.1, i32 106, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @set_up, ptr @.str.5, ptr @.str.1, i32 13, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @rounds, ptr @.str.5, ptr @.str.1, i32 49, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @double_round, ptr @.str.4, ptr @.str.1, i32 38, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @quarter_round, ptr @.str.5, ptr @.str.1, i32 30, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @line, ptr @.str.5, ptr @.str.1, i32 21, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @apply_by, ptr @.str.5, ptr @.str.1, i32 96, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @short_core, ptr @.str.5, ptr @.str.1, i32 75, ptr null }, { ptr, ptr, ptr, i32, ptr } { ptr @turn, ptr @.str.5, ptr @.str.1, i32 68, ptr null }], section "llvm.metadata"

; Function Attrs: nounwind
define dso_local void @chacha_xor(i32 noundef %lanes, i32 noundef %round_count, ptr noundef %out, ptr noundef %in, i64 noundef %length, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %round_count.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %length.addr = alloca i64, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 152, ptr null)
  store i32 %round_count, ptr %round_count.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %round_count.addr, ptr @.str.2, ptr @.str.1, i32 153, ptr null)
  store ptr %out, ptr %out.addr, align 8, !tbaa !7
  store ptr %in, ptr %in.addr, align 8, !tbaa !7
  store i64 %length, ptr %length.addr, align 8, !tbaa !10
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %2 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %3 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %4 = load i64, ptr %length.addr, align 8, !tbaa !10
  %5 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %6 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %7 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @encrypt_text(i32 noundef %0, i32 noundef %1, ptr noundef %2, ptr noundef %3, i64 noundef %4, ptr noundef %5, ptr noundef %6, i32 noundef %7) #5
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr) #1

; Function Attrs: nounwind
define internal void @encrypt_text(i32 noundef %lanes, i32 noundef %round_count, ptr noundef %out, ptr noundef %in, i64 noundef %length, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %round_count.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %length.addr = alloca i64, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  %size = alloca i64, align 8
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 136, ptr null)
  store i32 %round_count, ptr %round_count.addr, align 4, !tbaa !3
  store ptr %out, ptr %out.addr, align 8, !tbaa !7
  store ptr %in, ptr %in.addr, align 8, !tbaa !7
  store i64 %length, ptr %length.addr, align 8, !tbaa !10
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  call void @llvm.lifetime.start.p0(ptr %size) #6
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %mul = mul i32 %0, 64
  %conv = zext i32 %mul to i64
  store i64 %conv, ptr %size, align 8, !tbaa !10
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i64, ptr %length.addr, align 8, !tbaa !10
  %2 = load i64, ptr %size, align 8, !tbaa !10
  %cmp = icmp uge i64 %1, %2
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %size) #6
  br label %for.end

for.body:                                         ; preds = %for.cond
  %3 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %4 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %5 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %6 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %7 = load i64, ptr %size, align 8, !tbaa !10
  %8 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %9 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %10 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @encrypt_blocks(i32 noundef %3, i32 noundef %4, ptr noundef %5, ptr noundef %6, i64 noundef %7, ptr noundef %8, ptr noundef %9, i32 noundef %10) #5
  %11 = load i64, ptr %size, align 8, !tbaa !10
  %12 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %add.ptr = getelementptr inbounds nuw i8, ptr %12, i64 %11
  store ptr %add.ptr, ptr %out.addr, align 8, !tbaa !7
  %13 = load i64, ptr %size, align 8, !tbaa !10
  %14 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %add.ptr2 = getelementptr inbounds nuw i8, ptr %14, i64 %13
  store ptr %add.ptr2, ptr %in.addr, align 8, !tbaa !7
  %15 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %16 = load i32, ptr %counter.addr, align 4, !tbaa !3
  %add = add i32 %16, %15
  store i32 %add, ptr %counter.addr, align 4, !tbaa !3
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %17 = load i64, ptr %size, align 8, !tbaa !10
  %18 = load i64, ptr %length.addr, align 8, !tbaa !10
  %sub = sub i64 %18, %17
  store i64 %sub, ptr %length.addr, align 8, !tbaa !10
  br label %for.cond, !llvm.loop !12

for.end:                                          ; preds = %for.cond.cleanup
  %19 = load i64, ptr %length.addr, align 8, !tbaa !10
  %20 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %div = udiv i32 %20, 2
  %mul3 = mul i32 %div, 64
  %conv4 = zext i32 %mul3 to i64
  %cmp5 = icmp ugt i64 %19, %conv4
  br i1 %cmp5, label %if.then, label %if.else

if.then:                                          ; preds = %for.end
  %21 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %22 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %23 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %24 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %25 = load i64, ptr %length.addr, align 8, !tbaa !10
  %26 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %27 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %28 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @encrypt_blocks(i32 noundef %21, i32 noundef %22, ptr noundef %23, ptr noundef %24, i64 noundef %25, ptr noundef %26, ptr noundef %27, i32 noundef %28) #5
  br label %if.end20

if.else:                                          ; preds = %for.end
  %29 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %div7 = udiv i32 %29, 2
  %cmp8 = icmp ugt i32 %div7, 4
  br i1 %cmp8, label %if.then10, label %if.else12

if.then10:                                        ; preds = %if.else
  %30 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %div11 = udiv i32 %30, 2
  %31 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %32 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %33 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %34 = load i64, ptr %length.addr, align 8, !tbaa !10
  %35 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %36 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %37 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @encrypt_text(i32 noundef %div11, i32 noundef %31, ptr noundef %32, ptr noundef %33, i64 noundef %34, ptr noundef %35, ptr noundef %36, i32 noundef %37) #5
  br label %if.end19

if.else12:                                        ; preds = %if.else
  %38 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp13 = icmp ugt i32 %38, 1
  br i1 %cmp13, label %land.lhs.true, label %if.end

land.lhs.true:                                    ; preds = %if.else12
  %39 = load i64, ptr %length.addr, align 8, !tbaa !10
  %cmp15 = icmp ugt i64 %39, 0
  br i1 %cmp15, label %if.then17, label %if.end

if.then17:                                        ; preds = %land.lhs.true
  %40 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %div18 = udiv i32 %40, 2
  %41 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %42 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %43 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %44 = load i64, ptr %length.addr, align 8, !tbaa !10
  %45 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %46 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %47 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @encrypt_short(i32 noundef %div18, i32 noundef %41, ptr noundef %42, ptr noundef %43, i64 noundef %44, ptr noundef %45, ptr noundef %46, i32 noundef %47) #5
  br label %if.end

if.end:                                           ; preds = %if.then17, %land.lhs.true, %if.else12
  br label %if.end19

if.end19:                                         ; preds = %if.end, %if.then10
  br label %if.end20

if.end20:                                         ; preds = %if.end19, %if.then
  ret void
}

; Function Attrs: nounwind
define dso_local void @chacha20_xor(i32 noundef %lanes, ptr noundef %out, ptr noundef %in, i64 noundef %length, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %length.addr = alloca i64, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 159, ptr null)
  store ptr %out, ptr %out.addr, align 8, !tbaa !7
  store ptr %in, ptr %in.addr, align 8, !tbaa !7
  store i64 %length, ptr %length.addr, align 8, !tbaa !10
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %2 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %3 = load i64, ptr %length.addr, align 8, !tbaa !10
  %4 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %5 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %6 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @encrypt_text(i32 noundef %0, i32 noundef 20, ptr noundef %1, ptr noundef %2, i64 noundef %3, ptr noundef %4, ptr noundef %5, i32 noundef %6) #5
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: nounwind
define internal void @encrypt_blocks(i32 noundef %lanes, i32 noundef %round_count, ptr noundef %out, ptr noundef %in, i64 noundef %length, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %round_count.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %length.addr = alloca i64, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  %saved_stack = alloca ptr, align 8
  %__vla_expr0 = alloca i64, align 8
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 128, ptr null)
  store i32 %round_count, ptr %round_count.addr, align 4, !tbaa !3
  store ptr %out, ptr %out.addr, align 8, !tbaa !7
  store ptr %in, ptr %in.addr, align 8, !tbaa !7
  store i64 %length, ptr %length.addr, align 8, !tbaa !10
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  %2 = call ptr @llvm.stacksave.p0()
  store ptr %2, ptr %saved_stack, align 8
  %vla = alloca [16 x i32], i64 %1, align 16
  store i64 %1, ptr %__vla_expr0, align 8
  %3 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %4 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %5 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %6 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %7 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @core(i32 noundef %3, i32 noundef %4, ptr noundef %vla, ptr noundef %5, ptr noundef %6, i32 noundef %7) #5
  %8 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %9 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %10 = load i64, ptr %length.addr, align 8, !tbaa !10
  call void @apply(ptr noundef %8, ptr noundef %9, ptr noundef %vla, i64 noundef %10) #5
  %11 = load ptr, ptr %saved_stack, align 8
  call void @llvm.stackrestore.p0(ptr %11)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: nounwind
define internal void @encrypt_short(i32 noundef %blocks, i32 noundef %round_count, ptr noundef %out, ptr noundef %in, i64 noundef %length, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %blocks.addr = alloca i32, align 4
  %round_count.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %length.addr = alloca i64, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  %saved_stack = alloca ptr, align 8
  %__vla_expr0 = alloca i64, align 8
  store i32 %blocks, ptr %blocks.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %blocks.addr, ptr @.str, ptr @.str.1, i32 113, ptr null)
  store i32 %round_count, ptr %round_count.addr, align 4, !tbaa !3
  store ptr %out, ptr %out.addr, align 8, !tbaa !7
  store ptr %in, ptr %in.addr, align 8, !tbaa !7
  store i64 %length, ptr %length.addr, align 8, !tbaa !10
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  %0 = load i32, ptr %blocks.addr, align 4, !tbaa !3
  %cmp = icmp ugt i32 %0, 1
  br i1 %cmp, label %land.lhs.true, label %if.end

land.lhs.true:                                    ; preds = %entry
  %1 = load i64, ptr %length.addr, align 8, !tbaa !10
  %2 = load i32, ptr %blocks.addr, align 4, !tbaa !3
  %div = udiv i32 %2, 2
  %mul = mul i32 %div, 64
  %conv = zext i32 %mul to i64
  %cmp1 = icmp ule i64 %1, %conv
  br i1 %cmp1, label %if.then, label %if.end

if.then:                                          ; preds = %land.lhs.true
  %3 = load i32, ptr %blocks.addr, align 4, !tbaa !3
  %div3 = udiv i32 %3, 2
  %4 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %5 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %6 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %7 = load i64, ptr %length.addr, align 8, !tbaa !10
  %8 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %9 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %10 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @encrypt_short(i32 noundef %div3, i32 noundef %4, ptr noundef %5, ptr noundef %6, i64 noundef %7, ptr noundef %8, ptr noundef %9, i32 noundef %10) #5
  br label %return

if.end:                                           ; preds = %land.lhs.true, %entry
  %11 = load i32, ptr %blocks.addr, align 4, !tbaa !3
  %12 = zext i32 %11 to i64
  %13 = call ptr @llvm.stacksave.p0()
  store ptr %13, ptr %saved_stack, align 8
  %vla = alloca [16 x i32], i64 %12, align 16
  store i64 %12, ptr %__vla_expr0, align 8
  %14 = load i32, ptr %blocks.addr, align 4, !tbaa !3
  %cmp4 = icmp ugt i32 %14, 1
  br i1 %cmp4, label %if.then6, label %if.else

if.then6:                                         ; preds = %if.end
  %15 = load i32, ptr %blocks.addr, align 4, !tbaa !3
  %mul7 = mul i32 4, %15
  %16 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %17 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %18 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %19 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @short_core(i32 noundef %mul7, i32 noundef %16, ptr noundef %vla, ptr noundef %17, ptr noundef %18, i32 noundef %19) #5
  br label %if.end8

if.else:                                          ; preds = %if.end
  %20 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %21 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %22 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %23 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @core(i32 noundef 1, i32 noundef %20, ptr noundef %vla, ptr noundef %21, ptr noundef %22, i32 noundef %23) #5
  br label %if.end8

if.end8:                                          ; preds = %if.else, %if.then6
  %24 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %25 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %26 = load i64, ptr %length.addr, align 8, !tbaa !10
  call void @apply(ptr noundef %24, ptr noundef %25, ptr noundef %vla, i64 noundef %26) #5
  %27 = load ptr, ptr %saved_stack, align 8
  call void @llvm.stackrestore.p0(ptr %27)
  br label %return

return:                                           ; preds = %if.end8, %if.then
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #3

; Function Attrs: nounwind
define internal void @core(i32 noundef %lanes, i32 noundef %round_count, ptr noundef %stream, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %round_count.addr = alloca i32, align 4
  %stream.addr = alloca ptr, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  %state = alloca [16 x i32], align 16
  %saved_stack = alloca ptr, align 8
  %__vla_expr0 = alloca i64, align 8
  %word = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %i = alloca i32, align 4
  %word13 = alloca i32, align 4
  %i18 = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 54, ptr null)
  store i32 %round_count, ptr %round_count.addr, align 4, !tbaa !3
  store ptr %stream, ptr %stream.addr, align 8, !tbaa !14
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  call void @llvm.lifetime.start.p0(ptr %state) #6
  %2 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %3 = zext i32 %2 to i64
  %4 = call ptr @llvm.stacksave.p0()
  store ptr %4, ptr %saved_stack, align 8
  %5 = mul nuw i64 16, %3
  %vla = alloca i32, i64 %5, align 16
  store i64 %3, ptr %__vla_expr0, align 8
  %arraydecay = getelementptr inbounds [16 x i32], ptr %state, i64 0, i64 0
  %6 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %7 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %8 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @set_up(ptr noundef %arraydecay, ptr noundef %6, ptr noundef %7, i32 noundef %8) #5
  call void @llvm.lifetime.start.p0(ptr %word) #6
  store i32 0, ptr %word, align 4, !tbaa !3
  br label %for.cond

for.cond:                                         ; preds = %for.inc10, %entry
  %9 = load i32, ptr %word, align 4, !tbaa !3
  %cmp = icmp slt i32 %9, 16
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %word) #6
  br label %for.end12

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %i) #6
  store i32 0, ptr %i, align 4, !tbaa !3
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc, %for.body
  %10 = load i32, ptr %i, align 4, !tbaa !3
  %11 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp2 = icmp ult i32 %10, %11
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %i) #6
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %12 = load i32, ptr %word, align 4, !tbaa !3
  %idxprom = sext i32 %12 to i64
  %arrayidx = getelementptr inbounds [16 x i32], ptr %state, i64 0, i64 %idxprom
  %13 = load i32, ptr %arrayidx, align 4, !tbaa !3
  %14 = load i32, ptr %word, align 4, !tbaa !3
  %cmp5 = icmp eq i32 %14, 12
  br i1 %cmp5, label %cond.true, label %cond.false

cond.true:                                        ; preds = %for.body4
  %15 = load i32, ptr %i, align 4, !tbaa !3
  br label %cond.end

cond.false:                                       ; preds = %for.body4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %15, %cond.true ], [ 0, %cond.false ]
  %add = add i32 %13, %cond
  %16 = load i32, ptr %word, align 4, !tbaa !3
  %idxprom6 = sext i32 %16 to i64
  %17 = mul nsw i64 %idxprom6, %3
  %arrayidx7 = getelementptr inbounds i32, ptr %vla, i64 %17
  %18 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom8 = zext i32 %18 to i64
  %arrayidx9 = getelementptr inbounds nuw i32, ptr %arrayidx7, i64 %idxprom8
  store i32 %add, ptr %arrayidx9, align 4, !tbaa !3
  br label %for.inc

for.inc:                                          ; preds = %cond.end
  %19 = load i32, ptr %i, align 4, !tbaa !3
  %inc = add i32 %19, 1
  store i32 %inc, ptr %i, align 4, !tbaa !3
  br label %for.cond1, !llvm.loop !16

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc10

for.inc10:                                        ; preds = %for.end
  %20 = load i32, ptr %word, align 4, !tbaa !3
  %inc11 = add nsw i32 %20, 1
  store i32 %inc11, ptr %word, align 4, !tbaa !3
  br label %for.cond, !llvm.loop !17

for.end12:                                        ; preds = %for.cond.cleanup
  %21 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %22 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  call void @rounds(i32 noundef %21, ptr noundef %vla, i32 noundef %22) #5
  call void @llvm.lifetime.start.p0(ptr %word13) #6
  store i32 0, ptr %word13, align 4, !tbaa !3
  br label %for.cond14

for.cond14:                                       ; preds = %for.inc43, %for.end12
  %23 = load i32, ptr %word13, align 4, !tbaa !3
  %cmp15 = icmp slt i32 %23, 16
  br i1 %cmp15, label %for.body17, label %for.cond.cleanup16

for.cond.cleanup16:                               ; preds = %for.cond14
  store i32 8, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %word13) #6
  br label %for.end45

for.body17:                                       ; preds = %for.cond14
  call void @llvm.lifetime.start.p0(ptr %i18) #6
  store i32 0, ptr %i18, align 4, !tbaa !3
  br label %for.cond19

for.cond19:                                       ; preds = %for.inc40, %for.body17
  %24 = load i32, ptr %i18, align 4, !tbaa !3
  %25 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp20 = icmp ult i32 %24, %25
  br i1 %cmp20, label %for.body22, label %for.cond.cleanup21

for.cond.cleanup21:                               ; preds = %for.cond19
  store i32 11, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %i18) #6
  br label %for.end42

for.body22:                                       ; preds = %for.cond19
  %26 = load i32, ptr %word13, align 4, !tbaa !3
  %idxprom23 = sext i32 %26 to i64
  %27 = mul nsw i64 %idxprom23, %3
  %arrayidx24 = getelementptr inbounds i32, ptr %vla, i64 %27
  %28 = load i32, ptr %i18, align 4, !tbaa !3
  %idxprom25 = zext i32 %28 to i64
  %arrayidx26 = getelementptr inbounds nuw i32, ptr %arrayidx24, i64 %idxprom25
  %29 = load i32, ptr %arrayidx26, align 4, !tbaa !3
  %30 = load i32, ptr %word13, align 4, !tbaa !3
  %idxprom27 = sext i32 %30 to i64
  %arrayidx28 = getelementptr inbounds [16 x i32], ptr %state, i64 0, i64 %idxprom27
  %31 = load i32, ptr %arrayidx28, align 4, !tbaa !3
  %add29 = add i32 %29, %31
  %32 = load i32, ptr %word13, align 4, !tbaa !3
  %cmp30 = icmp eq i32 %32, 12
  br i1 %cmp30, label %cond.true31, label %cond.false32

cond.true31:                                      ; preds = %for.body22
  %33 = load i32, ptr %i18, align 4, !tbaa !3
  br label %cond.end33

cond.false32:                                     ; preds = %for.body22
  br label %cond.end33

cond.end33:                                       ; preds = %cond.false32, %cond.true31
  %cond34 = phi i32 [ %33, %cond.true31 ], [ 0, %cond.false32 ]
  %add35 = add i32 %add29, %cond34
  %34 = load ptr, ptr %stream.addr, align 8, !tbaa !14
  %35 = load i32, ptr %i18, align 4, !tbaa !3
  %idxprom36 = zext i32 %35 to i64
  %arrayidx37 = getelementptr inbounds nuw [16 x i32], ptr %34, i64 %idxprom36
  %36 = load i32, ptr %word13, align 4, !tbaa !3
  %idxprom38 = sext i32 %36 to i64
  %arrayidx39 = getelementptr inbounds [16 x i32], ptr %arrayidx37, i64 0, i64 %idxprom38
  store i32 %add35, ptr %arrayidx39, align 4, !tbaa !3
  br label %for.inc40

for.inc40:                                        ; preds = %cond.end33
  %37 = load i32, ptr %i18, align 4, !tbaa !3
  %inc41 = add i32 %37, 1
  store i32 %inc41, ptr %i18, align 4, !tbaa !3
  br label %for.cond19, !llvm.loop !18

for.end42:                                        ; preds = %for.cond.cleanup21
  br label %for.inc43

for.inc43:                                        ; preds = %for.end42
  %38 = load i32, ptr %word13, align 4, !tbaa !3
  %inc44 = add nsw i32 %38, 1
  store i32 %inc44, ptr %word13, align 4, !tbaa !3
  br label %for.cond14, !llvm.loop !19

for.end45:                                        ; preds = %for.cond.cleanup16
  %39 = load ptr, ptr %saved_stack, align 8
  call void @llvm.stackrestore.p0(ptr %39)
  call void @llvm.lifetime.end.p0(ptr %state) #6
  ret void
}

; Function Attrs: nounwind
define internal void @apply(ptr noundef %out, ptr noundef %in, ptr noundef %stream, i64 noundef %length) #0 {
entry:
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %stream.addr = alloca ptr, align 8
  %length.addr = alloca i64, align 8
  %at = alloca i64, align 8
  store ptr %out, ptr %out.addr, align 8, !tbaa !7
  store ptr %in, ptr %in.addr, align 8, !tbaa !7
  store ptr %stream, ptr %stream.addr, align 8, !tbaa !20
  store i64 %length, ptr %length.addr, align 8, !tbaa !10
  call void @llvm.lifetime.start.p0(ptr %at) #6
  %0 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %1 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %2 = load ptr, ptr %stream.addr, align 8, !tbaa !20
  %3 = load i64, ptr %length.addr, align 8, !tbaa !10
  %call = call i64 @apply_by(i32 noundef 64, ptr noundef %0, ptr noundef %1, ptr noundef %2, i64 noundef 0, i64 noundef %3) #5
  store i64 %call, ptr %at, align 8, !tbaa !10
  %4 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %5 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %6 = load ptr, ptr %stream.addr, align 8, !tbaa !20
  %7 = load i64, ptr %at, align 8, !tbaa !10
  %8 = load i64, ptr %length.addr, align 8, !tbaa !10
  %call1 = call i64 @apply_by(i32 noundef 8, ptr noundef %4, ptr noundef %5, ptr noundef %6, i64 noundef %7, i64 noundef %8) #5
  store i64 %call1, ptr %at, align 8, !tbaa !10
  %9 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %10 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %11 = load ptr, ptr %stream.addr, align 8, !tbaa !20
  %12 = load i64, ptr %at, align 8, !tbaa !10
  %13 = load i64, ptr %length.addr, align 8, !tbaa !10
  %call2 = call i64 @apply_by(i32 noundef 1, ptr noundef %9, ptr noundef %10, ptr noundef %11, i64 noundef %12, i64 noundef %13) #5
  call void @llvm.lifetime.end.p0(ptr %at) #6
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) #3

; Function Attrs: nounwind
define internal void @set_up(ptr noundef %state, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %state.addr = alloca ptr, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  store ptr %state, ptr %state.addr, align 8, !tbaa !14
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  %0 = load ptr, ptr %state.addr, align 8, !tbaa !14
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %0, ptr align 1 @.str.3, i64 16, i1 false)
  %1 = load ptr, ptr %state.addr, align 8, !tbaa !14
  %add.ptr = getelementptr inbounds i32, ptr %1, i64 4
  %2 = load ptr, ptr %key.addr, align 8, !tbaa !7
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %add.ptr, ptr align 1 %2, i64 32, i1 false)
  %3 = load i32, ptr %counter.addr, align 4, !tbaa !3
  %4 = load ptr, ptr %state.addr, align 8, !tbaa !14
  %arrayidx = getelementptr inbounds i32, ptr %4, i64 12
  store i32 %3, ptr %arrayidx, align 4, !tbaa !3
  %5 = load ptr, ptr %state.addr, align 8, !tbaa !14
  %add.ptr1 = getelementptr inbounds i32, ptr %5, i64 13
  %6 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %add.ptr1, ptr align 1 %6, i64 12, i1 false)
  ret void
}

; Function Attrs: nounwind
define internal void @rounds(i32 noundef %lanes, ptr noundef %x, i32 noundef %count) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %x.addr = alloca ptr, align 8
  %count.addr = alloca i32, align 4
  %pair = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 49, ptr null)
  store ptr %x, ptr %x.addr, align 8, !tbaa !14
  store i32 %count, ptr %count.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  call void @llvm.lifetime.start.p0(ptr %pair) #6
  store i32 0, ptr %pair, align 4, !tbaa !3
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %2 = load i32, ptr %pair, align 4, !tbaa !3
  %3 = load i32, ptr %count.addr, align 4, !tbaa !3
  %div = udiv i32 %3, 2
  %cmp = icmp ult i32 %2, %div
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %pair) #6
  br label %for.end

for.body:                                         ; preds = %for.cond
  %4 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %5 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @double_round(i32 noundef %4, ptr noundef %5) #5
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %pair, align 4, !tbaa !3
  %inc = add i32 %6, 1
  store i32 %inc, ptr %pair, align 4, !tbaa !3
  br label %for.cond, !llvm.loop !21

for.end:                                          ; preds = %for.cond.cleanup
  ret void
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

; Function Attrs: nounwind
define internal void @double_round(i32 noundef %lanes, ptr noundef %x) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %x.addr = alloca ptr, align 8
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 38, ptr null)
  store ptr %x, ptr %x.addr, align 8, !tbaa !14
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  %2 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %3 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %2, ptr noundef %3, i32 noundef 0, i32 noundef 4, i32 noundef 8, i32 noundef 12) #5
  %4 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %5 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %4, ptr noundef %5, i32 noundef 1, i32 noundef 5, i32 noundef 9, i32 noundef 13) #5
  %6 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %7 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %6, ptr noundef %7, i32 noundef 2, i32 noundef 6, i32 noundef 10, i32 noundef 14) #5
  %8 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %9 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %8, ptr noundef %9, i32 noundef 3, i32 noundef 7, i32 noundef 11, i32 noundef 15) #5
  %10 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %11 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %10, ptr noundef %11, i32 noundef 0, i32 noundef 5, i32 noundef 10, i32 noundef 15) #5
  %12 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %13 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %12, ptr noundef %13, i32 noundef 1, i32 noundef 6, i32 noundef 11, i32 noundef 12) #5
  %14 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %15 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %14, ptr noundef %15, i32 noundef 2, i32 noundef 7, i32 noundef 8, i32 noundef 13) #5
  %16 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %17 = load ptr, ptr %x.addr, align 8, !tbaa !14
  call void @quarter_round(i32 noundef %16, ptr noundef %17, i32 noundef 3, i32 noundef 4, i32 noundef 9, i32 noundef 14) #5
  ret void
}

; Function Attrs: nounwind
define internal void @quarter_round(i32 noundef %lanes, ptr noundef %x, i32 noundef %a, i32 noundef %b, i32 noundef %c, i32 noundef %d) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %x.addr = alloca ptr, align 8
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  %c.addr = alloca i32, align 4
  %d.addr = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 30, ptr null)
  store ptr %x, ptr %x.addr, align 8, !tbaa !14
  store i32 %a, ptr %a.addr, align 4, !tbaa !3
  store i32 %b, ptr %b.addr, align 4, !tbaa !3
  store i32 %c, ptr %c.addr, align 4, !tbaa !3
  store i32 %d, ptr %d.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  %2 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %3 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %4 = load i32, ptr %a.addr, align 4, !tbaa !3
  %5 = load i32, ptr %b.addr, align 4, !tbaa !3
  %6 = load i32, ptr %d.addr, align 4, !tbaa !3
  call void @line(i32 noundef %2, ptr noundef %3, i32 noundef %4, i32 noundef %5, i32 noundef %6, i32 noundef 16) #5
  %7 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %8 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %9 = load i32, ptr %c.addr, align 4, !tbaa !3
  %10 = load i32, ptr %d.addr, align 4, !tbaa !3
  %11 = load i32, ptr %b.addr, align 4, !tbaa !3
  call void @line(i32 noundef %7, ptr noundef %8, i32 noundef %9, i32 noundef %10, i32 noundef %11, i32 noundef 12) #5
  %12 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %13 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %14 = load i32, ptr %a.addr, align 4, !tbaa !3
  %15 = load i32, ptr %b.addr, align 4, !tbaa !3
  %16 = load i32, ptr %d.addr, align 4, !tbaa !3
  call void @line(i32 noundef %12, ptr noundef %13, i32 noundef %14, i32 noundef %15, i32 noundef %16, i32 noundef 8) #5
  %17 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %18 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %19 = load i32, ptr %c.addr, align 4, !tbaa !3
  %20 = load i32, ptr %d.addr, align 4, !tbaa !3
  %21 = load i32, ptr %b.addr, align 4, !tbaa !3
  call void @line(i32 noundef %17, ptr noundef %18, i32 noundef %19, i32 noundef %20, i32 noundef %21, i32 noundef 7) #5
  ret void
}

; Function Attrs: nounwind
define internal void @line(i32 noundef %lanes, ptr noundef %x, i32 noundef %a, i32 noundef %b, i32 noundef %d, i32 noundef %bits) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %x.addr = alloca ptr, align 8
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  %d.addr = alloca i32, align 4
  %bits.addr = alloca i32, align 4
  %i = alloca i32, align 4
  %mixed = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 21, ptr null)
  store ptr %x, ptr %x.addr, align 8, !tbaa !14
  store i32 %a, ptr %a.addr, align 4, !tbaa !3
  store i32 %b, ptr %b.addr, align 4, !tbaa !3
  store i32 %d, ptr %d.addr, align 4, !tbaa !3
  store i32 %bits, ptr %bits.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  call void @llvm.lifetime.start.p0(ptr %i) #6
  store i32 0, ptr %i, align 4, !tbaa !3
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %2 = load i32, ptr %i, align 4, !tbaa !3
  %3 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp = icmp ult i32 %2, %3
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #6
  br label %for.end

for.body:                                         ; preds = %for.cond
  %4 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %5 = load i32, ptr %b.addr, align 4, !tbaa !3
  %idxprom = sext i32 %5 to i64
  %6 = mul nsw i64 %idxprom, %1
  %arrayidx = getelementptr inbounds i32, ptr %4, i64 %6
  %7 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom1 = zext i32 %7 to i64
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %arrayidx, i64 %idxprom1
  %8 = load i32, ptr %arrayidx2, align 4, !tbaa !3
  %9 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %10 = load i32, ptr %a.addr, align 4, !tbaa !3
  %idxprom3 = sext i32 %10 to i64
  %11 = mul nsw i64 %idxprom3, %1
  %arrayidx4 = getelementptr inbounds i32, ptr %9, i64 %11
  %12 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom5 = zext i32 %12 to i64
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %arrayidx4, i64 %idxprom5
  %13 = load i32, ptr %arrayidx6, align 4, !tbaa !3
  %add = add i32 %13, %8
  store i32 %add, ptr %arrayidx6, align 4, !tbaa !3
  call void @llvm.lifetime.start.p0(ptr %mixed) #6
  %14 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %15 = load i32, ptr %d.addr, align 4, !tbaa !3
  %idxprom7 = sext i32 %15 to i64
  %16 = mul nsw i64 %idxprom7, %1
  %arrayidx8 = getelementptr inbounds i32, ptr %14, i64 %16
  %17 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom9 = zext i32 %17 to i64
  %arrayidx10 = getelementptr inbounds nuw i32, ptr %arrayidx8, i64 %idxprom9
  %18 = load i32, ptr %arrayidx10, align 4, !tbaa !3
  %19 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %20 = load i32, ptr %a.addr, align 4, !tbaa !3
  %idxprom11 = sext i32 %20 to i64
  %21 = mul nsw i64 %idxprom11, %1
  %arrayidx12 = getelementptr inbounds i32, ptr %19, i64 %21
  %22 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom13 = zext i32 %22 to i64
  %arrayidx14 = getelementptr inbounds nuw i32, ptr %arrayidx12, i64 %idxprom13
  %23 = load i32, ptr %arrayidx14, align 4, !tbaa !3
  %xor = xor i32 %18, %23
  store i32 %xor, ptr %mixed, align 4, !tbaa !3
  %24 = load i32, ptr %mixed, align 4, !tbaa !3
  %25 = load i32, ptr %bits.addr, align 4, !tbaa !3
  %shl = shl i32 %24, %25
  %26 = load i32, ptr %mixed, align 4, !tbaa !3
  %27 = load i32, ptr %bits.addr, align 4, !tbaa !3
  %sub = sub nsw i32 32, %27
  %shr = lshr i32 %26, %sub
  %or = or i32 %shl, %shr
  %28 = load ptr, ptr %x.addr, align 8, !tbaa !14
  %29 = load i32, ptr %d.addr, align 4, !tbaa !3
  %idxprom15 = sext i32 %29 to i64
  %30 = mul nsw i64 %idxprom15, %1
  %arrayidx16 = getelementptr inbounds i32, ptr %28, i64 %30
  %31 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom17 = zext i32 %31 to i64
  %arrayidx18 = getelementptr inbounds nuw i32, ptr %arrayidx16, i64 %idxprom17
  store i32 %or, ptr %arrayidx18, align 4, !tbaa !3
  call void @llvm.lifetime.end.p0(ptr %mixed) #6
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %32 = load i32, ptr %i, align 4, !tbaa !3
  %inc = add i32 %32, 1
  store i32 %inc, ptr %i, align 4, !tbaa !3
  br label %for.cond, !llvm.loop !22

for.end:                                          ; preds = %for.cond.cleanup
  ret void
}

; Function Attrs: nounwind
define internal i64 @apply_by(i32 noundef %lanes, ptr noundef %out, ptr noundef %in, ptr noundef %stream, i64 noundef %at, i64 noundef %length) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %stream.addr = alloca ptr, align 8
  %at.addr = alloca i64, align 8
  %length.addr = alloca i64, align 8
  %saved_stack = alloca ptr, align 8
  %__vla_expr0 = alloca i64, align 8
  %i = alloca i32, align 4
  %i14 = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 96, ptr null)
  store ptr %out, ptr %out.addr, align 8, !tbaa !7
  store ptr %in, ptr %in.addr, align 8, !tbaa !7
  store ptr %stream, ptr %stream.addr, align 8, !tbaa !7
  store i64 %at, ptr %at.addr, align 8, !tbaa !10
  store i64 %length, ptr %length.addr, align 8, !tbaa !10
  br label %for.cond

for.cond:                                         ; preds = %for.inc28, %entry
  %0 = load i64, ptr %length.addr, align 8, !tbaa !10
  %1 = load i64, ptr %at.addr, align 8, !tbaa !10
  %sub = sub i64 %0, %1
  %2 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %conv = zext i32 %2 to i64
  %cmp = icmp uge i64 %sub, %conv
  br i1 %cmp, label %for.body, label %for.end31

for.body:                                         ; preds = %for.cond
  %3 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %4 = zext i32 %3 to i64
  %5 = call ptr @llvm.stacksave.p0()
  store ptr %5, ptr %saved_stack, align 8
  %vla = alloca i8, i64 %4, align 16
  store i64 %4, ptr %__vla_expr0, align 8
  call void @llvm.lifetime.start.p0(ptr %i) #6
  store i32 0, ptr %i, align 4, !tbaa !3
  br label %for.cond2

for.cond2:                                        ; preds = %for.inc, %for.body
  %6 = load i32, ptr %i, align 4, !tbaa !3
  %7 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp3 = icmp ult i32 %6, %7
  br i1 %cmp3, label %for.body5, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond2
  call void @llvm.lifetime.end.p0(ptr %i) #6
  br label %for.end

for.body5:                                        ; preds = %for.cond2
  %8 = load ptr, ptr %in.addr, align 8, !tbaa !7
  %9 = load i64, ptr %at.addr, align 8, !tbaa !10
  %10 = load i32, ptr %i, align 4, !tbaa !3
  %conv6 = zext i32 %10 to i64
  %add = add i64 %9, %conv6
  %arrayidx = getelementptr inbounds nuw i8, ptr %8, i64 %add
  %11 = load i8, ptr %arrayidx, align 1, !tbaa !23
  %conv7 = zext i8 %11 to i32
  %12 = load ptr, ptr %stream.addr, align 8, !tbaa !7
  %13 = load i64, ptr %at.addr, align 8, !tbaa !10
  %14 = load i32, ptr %i, align 4, !tbaa !3
  %conv8 = zext i32 %14 to i64
  %add9 = add i64 %13, %conv8
  %arrayidx10 = getelementptr inbounds nuw i8, ptr %12, i64 %add9
  %15 = load i8, ptr %arrayidx10, align 1, !tbaa !23
  %conv11 = zext i8 %15 to i32
  %xor = xor i32 %conv7, %conv11
  %conv12 = trunc i32 %xor to i8
  %16 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom = zext i32 %16 to i64
  %arrayidx13 = getelementptr inbounds nuw i8, ptr %vla, i64 %idxprom
  store i8 %conv12, ptr %arrayidx13, align 1, !tbaa !23
  br label %for.inc

for.inc:                                          ; preds = %for.body5
  %17 = load i32, ptr %i, align 4, !tbaa !3
  %inc = add i32 %17, 1
  store i32 %inc, ptr %i, align 4, !tbaa !3
  br label %for.cond2, !llvm.loop !24

for.end:                                          ; preds = %for.cond.cleanup
  call void @llvm.lifetime.start.p0(ptr %i14) #6
  store i32 0, ptr %i14, align 4, !tbaa !3
  br label %for.cond15

for.cond15:                                       ; preds = %for.inc25, %for.end
  %18 = load i32, ptr %i14, align 4, !tbaa !3
  %19 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp16 = icmp ult i32 %18, %19
  br i1 %cmp16, label %for.body19, label %for.cond.cleanup18

for.cond.cleanup18:                               ; preds = %for.cond15
  call void @llvm.lifetime.end.p0(ptr %i14) #6
  br label %for.end27

for.body19:                                       ; preds = %for.cond15
  %20 = load i32, ptr %i14, align 4, !tbaa !3
  %idxprom20 = zext i32 %20 to i64
  %arrayidx21 = getelementptr inbounds nuw i8, ptr %vla, i64 %idxprom20
  %21 = load i8, ptr %arrayidx21, align 1, !tbaa !23
  %22 = load ptr, ptr %out.addr, align 8, !tbaa !7
  %23 = load i64, ptr %at.addr, align 8, !tbaa !10
  %24 = load i32, ptr %i14, align 4, !tbaa !3
  %conv22 = zext i32 %24 to i64
  %add23 = add i64 %23, %conv22
  %arrayidx24 = getelementptr inbounds nuw i8, ptr %22, i64 %add23
  store i8 %21, ptr %arrayidx24, align 1, !tbaa !23
  br label %for.inc25

for.inc25:                                        ; preds = %for.body19
  %25 = load i32, ptr %i14, align 4, !tbaa !3
  %inc26 = add i32 %25, 1
  store i32 %inc26, ptr %i14, align 4, !tbaa !3
  br label %for.cond15, !llvm.loop !25

for.end27:                                        ; preds = %for.cond.cleanup18
  %26 = load ptr, ptr %saved_stack, align 8
  call void @llvm.stackrestore.p0(ptr %26)
  br label %for.inc28

for.inc28:                                        ; preds = %for.end27
  %27 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %conv29 = zext i32 %27 to i64
  %28 = load i64, ptr %at.addr, align 8, !tbaa !10
  %add30 = add i64 %28, %conv29
  store i64 %add30, ptr %at.addr, align 8, !tbaa !10
  br label %for.cond, !llvm.loop !26

for.end31:                                        ; preds = %for.cond
  %29 = load i64, ptr %at.addr, align 8, !tbaa !10
  ret i64 %29
}

; Function Attrs: nounwind
define internal void @short_core(i32 noundef %lanes, i32 noundef %round_count, ptr noundef %stream, ptr noundef %key, ptr noundef %nonce, i32 noundef %counter) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %round_count.addr = alloca i32, align 4
  %stream.addr = alloca ptr, align 8
  %key.addr = alloca ptr, align 8
  %nonce.addr = alloca ptr, align 8
  %counter.addr = alloca i32, align 4
  %state = alloca [16 x i32], align 16
  %saved_stack = alloca ptr, align 8
  %__vla_expr0 = alloca i64, align 8
  %__vla_expr1 = alloca i64, align 8
  %row = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %i = alloca i32, align 4
  %word = alloca i32, align 4
  %pair = alloca i32, align 4
  %row33 = alloca i32, align 4
  %i38 = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 75, ptr null)
  store i32 %round_count, ptr %round_count.addr, align 4, !tbaa !3
  store ptr %stream, ptr %stream.addr, align 8, !tbaa !14
  store ptr %key, ptr %key.addr, align 8, !tbaa !7
  store ptr %nonce, ptr %nonce.addr, align 8, !tbaa !7
  store i32 %counter, ptr %counter.addr, align 4, !tbaa !3
  call void @llvm.lifetime.start.p0(ptr %state) #6
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  %2 = call ptr @llvm.stacksave.p0()
  store ptr %2, ptr %saved_stack, align 8
  %3 = mul nuw i64 4, %1
  %vla = alloca i32, i64 %3, align 16
  store i64 %1, ptr %__vla_expr0, align 8
  %4 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %5 = zext i32 %4 to i64
  %6 = mul nuw i64 4, %5
  %vla1 = alloca i32, i64 %6, align 16
  store i64 %5, ptr %__vla_expr1, align 8
  %arraydecay = getelementptr inbounds [16 x i32], ptr %state, i64 0, i64 0
  %7 = load ptr, ptr %key.addr, align 8, !tbaa !7
  %8 = load ptr, ptr %nonce.addr, align 8, !tbaa !7
  %9 = load i32, ptr %counter.addr, align 4, !tbaa !3
  call void @set_up(ptr noundef %arraydecay, ptr noundef %7, ptr noundef %8, i32 noundef %9) #5
  call void @llvm.lifetime.start.p0(ptr %row) #6
  store i32 0, ptr %row, align 4, !tbaa !3
  br label %for.cond

for.cond:                                         ; preds = %for.inc16, %entry
  %10 = load i32, ptr %row, align 4, !tbaa !3
  %cmp = icmp ult i32 %10, 4
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %row) #6
  br label %for.end18

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %i) #6
  store i32 0, ptr %i, align 4, !tbaa !3
  br label %for.cond2

for.cond2:                                        ; preds = %for.inc, %for.body
  %11 = load i32, ptr %i, align 4, !tbaa !3
  %12 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp3 = icmp ult i32 %11, %12
  br i1 %cmp3, label %for.body5, label %for.cond.cleanup4

for.cond.cleanup4:                                ; preds = %for.cond2
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %i) #6
  br label %for.end

for.body5:                                        ; preds = %for.cond2
  call void @llvm.lifetime.start.p0(ptr %word) #6
  %13 = load i32, ptr %row, align 4, !tbaa !3
  %mul = mul i32 4, %13
  %14 = load i32, ptr %i, align 4, !tbaa !3
  %rem = urem i32 %14, 4
  %add = add i32 %mul, %rem
  store i32 %add, ptr %word, align 4, !tbaa !3
  %15 = load i32, ptr %word, align 4, !tbaa !3
  %idxprom = zext i32 %15 to i64
  %arrayidx = getelementptr inbounds nuw [16 x i32], ptr %state, i64 0, i64 %idxprom
  %16 = load i32, ptr %arrayidx, align 4, !tbaa !3
  %17 = load i32, ptr %word, align 4, !tbaa !3
  %cmp6 = icmp eq i32 %17, 12
  br i1 %cmp6, label %cond.true, label %cond.false

cond.true:                                        ; preds = %for.body5
  %18 = load i32, ptr %i, align 4, !tbaa !3
  %div = udiv i32 %18, 4
  br label %cond.end

cond.false:                                       ; preds = %for.body5
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %div, %cond.true ], [ 0, %cond.false ]
  %add7 = add i32 %16, %cond
  %19 = load i32, ptr %row, align 4, !tbaa !3
  %idxprom8 = zext i32 %19 to i64
  %20 = mul nsw i64 %idxprom8, %1
  %arrayidx9 = getelementptr inbounds nuw i32, ptr %vla, i64 %20
  %21 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom10 = zext i32 %21 to i64
  %arrayidx11 = getelementptr inbounds nuw i32, ptr %arrayidx9, i64 %idxprom10
  store i32 %add7, ptr %arrayidx11, align 4, !tbaa !3
  %22 = load i32, ptr %row, align 4, !tbaa !3
  %idxprom12 = zext i32 %22 to i64
  %23 = mul nsw i64 %idxprom12, %5
  %arrayidx13 = getelementptr inbounds nuw i32, ptr %vla1, i64 %23
  %24 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom14 = zext i32 %24 to i64
  %arrayidx15 = getelementptr inbounds nuw i32, ptr %arrayidx13, i64 %idxprom14
  store i32 %add7, ptr %arrayidx15, align 4, !tbaa !3
  call void @llvm.lifetime.end.p0(ptr %word) #6
  br label %for.inc

for.inc:                                          ; preds = %cond.end
  %25 = load i32, ptr %i, align 4, !tbaa !3
  %inc = add i32 %25, 1
  store i32 %inc, ptr %i, align 4, !tbaa !3
  br label %for.cond2, !llvm.loop !27

for.end:                                          ; preds = %for.cond.cleanup4
  br label %for.inc16

for.inc16:                                        ; preds = %for.end
  %26 = load i32, ptr %row, align 4, !tbaa !3
  %inc17 = add i32 %26, 1
  store i32 %inc17, ptr %row, align 4, !tbaa !3
  br label %for.cond, !llvm.loop !28

for.end18:                                        ; preds = %for.cond.cleanup
  call void @llvm.lifetime.start.p0(ptr %pair) #6
  store i32 0, ptr %pair, align 4, !tbaa !3
  br label %for.cond19

for.cond19:                                       ; preds = %for.inc30, %for.end18
  %27 = load i32, ptr %pair, align 4, !tbaa !3
  %28 = load i32, ptr %round_count.addr, align 4, !tbaa !3
  %div20 = udiv i32 %28, 2
  %cmp21 = icmp ult i32 %27, %div20
  br i1 %cmp21, label %for.body23, label %for.cond.cleanup22

for.cond.cleanup22:                               ; preds = %for.cond19
  store i32 8, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %pair) #6
  br label %for.end32

for.body23:                                       ; preds = %for.cond19
  %29 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  call void @quarter_round(i32 noundef %29, ptr noundef %vla1, i32 noundef 0, i32 noundef 1, i32 noundef 2, i32 noundef 3) #5
  %30 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %31 = mul nsw i64 0, %5
  %arrayidx24 = getelementptr inbounds i32, ptr %vla1, i64 %31
  call void @turn(i32 noundef %30, ptr noundef %arrayidx24, i32 noundef 3) #5
  %32 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %33 = mul nsw i64 2, %5
  %arrayidx25 = getelementptr inbounds i32, ptr %vla1, i64 %33
  call void @turn(i32 noundef %32, ptr noundef %arrayidx25, i32 noundef 1) #5
  %34 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %35 = mul nsw i64 3, %5
  %arrayidx26 = getelementptr inbounds i32, ptr %vla1, i64 %35
  call void @turn(i32 noundef %34, ptr noundef %arrayidx26, i32 noundef 2) #5
  %36 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  call void @quarter_round(i32 noundef %36, ptr noundef %vla1, i32 noundef 0, i32 noundef 1, i32 noundef 2, i32 noundef 3) #5
  %37 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %38 = mul nsw i64 0, %5
  %arrayidx27 = getelementptr inbounds i32, ptr %vla1, i64 %38
  call void @turn(i32 noundef %37, ptr noundef %arrayidx27, i32 noundef 1) #5
  %39 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %40 = mul nsw i64 2, %5
  %arrayidx28 = getelementptr inbounds i32, ptr %vla1, i64 %40
  call void @turn(i32 noundef %39, ptr noundef %arrayidx28, i32 noundef 3) #5
  %41 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %42 = mul nsw i64 3, %5
  %arrayidx29 = getelementptr inbounds i32, ptr %vla1, i64 %42
  call void @turn(i32 noundef %41, ptr noundef %arrayidx29, i32 noundef 2) #5
  br label %for.inc30

for.inc30:                                        ; preds = %for.body23
  %43 = load i32, ptr %pair, align 4, !tbaa !3
  %inc31 = add i32 %43, 1
  store i32 %inc31, ptr %pair, align 4, !tbaa !3
  br label %for.cond19, !llvm.loop !29

for.end32:                                        ; preds = %for.cond.cleanup22
  call void @llvm.lifetime.start.p0(ptr %row33) #6
  store i32 0, ptr %row33, align 4, !tbaa !3
  br label %for.cond34

for.cond34:                                       ; preds = %for.inc63, %for.end32
  %44 = load i32, ptr %row33, align 4, !tbaa !3
  %cmp35 = icmp ult i32 %44, 4
  br i1 %cmp35, label %for.body37, label %for.cond.cleanup36

for.cond.cleanup36:                               ; preds = %for.cond34
  store i32 11, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %row33) #6
  br label %for.end65

for.body37:                                       ; preds = %for.cond34
  call void @llvm.lifetime.start.p0(ptr %i38) #6
  store i32 0, ptr %i38, align 4, !tbaa !3
  br label %for.cond39

for.cond39:                                       ; preds = %for.inc60, %for.body37
  %45 = load i32, ptr %i38, align 4, !tbaa !3
  %46 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp40 = icmp ult i32 %45, %46
  br i1 %cmp40, label %for.body42, label %for.cond.cleanup41

for.cond.cleanup41:                               ; preds = %for.cond39
  store i32 14, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %i38) #6
  br label %for.end62

for.body42:                                       ; preds = %for.cond39
  %47 = load i32, ptr %row33, align 4, !tbaa !3
  %idxprom43 = zext i32 %47 to i64
  %48 = mul nsw i64 %idxprom43, %5
  %arrayidx44 = getelementptr inbounds nuw i32, ptr %vla1, i64 %48
  %49 = load i32, ptr %i38, align 4, !tbaa !3
  %idxprom45 = zext i32 %49 to i64
  %arrayidx46 = getelementptr inbounds nuw i32, ptr %arrayidx44, i64 %idxprom45
  %50 = load i32, ptr %arrayidx46, align 4, !tbaa !3
  %51 = load i32, ptr %row33, align 4, !tbaa !3
  %idxprom47 = zext i32 %51 to i64
  %52 = mul nsw i64 %idxprom47, %1
  %arrayidx48 = getelementptr inbounds nuw i32, ptr %vla, i64 %52
  %53 = load i32, ptr %i38, align 4, !tbaa !3
  %idxprom49 = zext i32 %53 to i64
  %arrayidx50 = getelementptr inbounds nuw i32, ptr %arrayidx48, i64 %idxprom49
  %54 = load i32, ptr %arrayidx50, align 4, !tbaa !3
  %add51 = add i32 %50, %54
  %55 = load ptr, ptr %stream.addr, align 8, !tbaa !14
  %56 = load i32, ptr %i38, align 4, !tbaa !3
  %div52 = udiv i32 %56, 4
  %idxprom53 = zext i32 %div52 to i64
  %arrayidx54 = getelementptr inbounds nuw [16 x i32], ptr %55, i64 %idxprom53
  %57 = load i32, ptr %row33, align 4, !tbaa !3
  %mul55 = mul i32 4, %57
  %58 = load i32, ptr %i38, align 4, !tbaa !3
  %rem56 = urem i32 %58, 4
  %add57 = add i32 %mul55, %rem56
  %idxprom58 = zext i32 %add57 to i64
  %arrayidx59 = getelementptr inbounds nuw [16 x i32], ptr %arrayidx54, i64 0, i64 %idxprom58
  store i32 %add51, ptr %arrayidx59, align 4, !tbaa !3
  br label %for.inc60

for.inc60:                                        ; preds = %for.body42
  %59 = load i32, ptr %i38, align 4, !tbaa !3
  %inc61 = add i32 %59, 1
  store i32 %inc61, ptr %i38, align 4, !tbaa !3
  br label %for.cond39, !llvm.loop !30

for.end62:                                        ; preds = %for.cond.cleanup41
  br label %for.inc63

for.inc63:                                        ; preds = %for.end62
  %60 = load i32, ptr %row33, align 4, !tbaa !3
  %inc64 = add i32 %60, 1
  store i32 %inc64, ptr %row33, align 4, !tbaa !3
  br label %for.cond34, !llvm.loop !31

for.end65:                                        ; preds = %for.cond.cleanup36
  %61 = load ptr, ptr %saved_stack, align 8
  call void @llvm.stackrestore.p0(ptr %61)
  call void @llvm.lifetime.end.p0(ptr %state) #6
  ret void
}

; Function Attrs: nounwind
define internal void @turn(i32 noundef %lanes, ptr noundef %row, i32 noundef %by) #0 {
entry:
  %lanes.addr = alloca i32, align 4
  %row.addr = alloca ptr, align 8
  %by.addr = alloca i32, align 4
  %saved_stack = alloca ptr, align 8
  %__vla_expr0 = alloca i64, align 8
  %i = alloca i32, align 4
  %i4 = alloca i32, align 4
  store i32 %lanes, ptr %lanes.addr, align 4, !tbaa !3
  call void @llvm.var.annotation.p0.p0(ptr %lanes.addr, ptr @.str, ptr @.str.1, i32 68, ptr null)
  store ptr %row, ptr %row.addr, align 8, !tbaa !14
  store i32 %by, ptr %by.addr, align 4, !tbaa !3
  %0 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %1 = zext i32 %0 to i64
  %2 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %3 = zext i32 %2 to i64
  %4 = call ptr @llvm.stacksave.p0()
  store ptr %4, ptr %saved_stack, align 8
  %vla = alloca i32, i64 %3, align 16
  store i64 %3, ptr %__vla_expr0, align 8
  call void @llvm.lifetime.start.p0(ptr %i) #6
  store i32 0, ptr %i, align 4, !tbaa !3
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %5 = load i32, ptr %i, align 4, !tbaa !3
  %6 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp = icmp ult i32 %5, %6
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #6
  br label %for.end

for.body:                                         ; preds = %for.cond
  %7 = load ptr, ptr %row.addr, align 8, !tbaa !14
  %8 = load i32, ptr %i, align 4, !tbaa !3
  %div = udiv i32 %8, 4
  %mul = mul i32 %div, 4
  %9 = load i32, ptr %i, align 4, !tbaa !3
  %10 = load i32, ptr %by.addr, align 4, !tbaa !3
  %add = add i32 %9, %10
  %rem = urem i32 %add, 4
  %add1 = add i32 %mul, %rem
  %idxprom = zext i32 %add1 to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %7, i64 %idxprom
  %11 = load i32, ptr %arrayidx, align 4, !tbaa !3
  %12 = load i32, ptr %i, align 4, !tbaa !3
  %idxprom2 = zext i32 %12 to i64
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %vla, i64 %idxprom2
  store i32 %11, ptr %arrayidx3, align 4, !tbaa !3
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %13 = load i32, ptr %i, align 4, !tbaa !3
  %inc = add i32 %13, 1
  store i32 %inc, ptr %i, align 4, !tbaa !3
  br label %for.cond, !llvm.loop !32

for.end:                                          ; preds = %for.cond.cleanup
  call void @llvm.lifetime.start.p0(ptr %i4) #6
  store i32 0, ptr %i4, align 4, !tbaa !3
  br label %for.cond5

for.cond5:                                        ; preds = %for.inc13, %for.end
  %14 = load i32, ptr %i4, align 4, !tbaa !3
  %15 = load i32, ptr %lanes.addr, align 4, !tbaa !3
  %cmp6 = icmp ult i32 %14, %15
  br i1 %cmp6, label %for.body8, label %for.cond.cleanup7

for.cond.cleanup7:                                ; preds = %for.cond5
  call void @llvm.lifetime.end.p0(ptr %i4) #6
  br label %for.end15

for.body8:                                        ; preds = %for.cond5
  %16 = load i32, ptr %i4, align 4, !tbaa !3
  %idxprom9 = zext i32 %16 to i64
  %arrayidx10 = getelementptr inbounds nuw i32, ptr %vla, i64 %idxprom9
  %17 = load i32, ptr %arrayidx10, align 4, !tbaa !3
  %18 = load ptr, ptr %row.addr, align 8, !tbaa !14
  %19 = load i32, ptr %i4, align 4, !tbaa !3
  %idxprom11 = zext i32 %19 to i64
  %arrayidx12 = getelementptr inbounds nuw i32, ptr %18, i64 %idxprom11
  store i32 %17, ptr %arrayidx12, align 4, !tbaa !3
  br label %for.inc13

for.inc13:                                        ; preds = %for.body8
  %20 = load i32, ptr %i4, align 4, !tbaa !3
  %inc14 = add i32 %20, 1
  store i32 %inc14, ptr %i4, align 4, !tbaa !3
  br label %for.cond5, !llvm.loop !33

for.end15:                                        ; preds = %for.cond.cleanup7
  %21 = load ptr, ptr %saved_stack, align 8
  call void @llvm.stackrestore.p0(ptr %21)
  ret void
}

attributes #0 = { nounwind "min-legal-vector-width"="0" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nosync nounwind willreturn }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nobuiltin "no-builtins" }
attributes #6 = { nounwind }

!llvm.module.flags = !{!0, !1, !2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{!8, !8, i64 0}
!8 = !{!"p1 omnipotent char", !9, i64 0}
!9 = !{!"any pointer", !5, i64 0}
!10 = !{!11, !11, i64 0}
!11 = !{!"long", !5, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!15, !15, i64 0}
!15 = !{!"p1 int", !9, i64 0}
!16 = distinct !{!16, !13}
!17 = distinct !{!17, !13}
!18 = distinct !{!18, !13}
!19 = distinct !{!19, !13}
!20 = !{!9, !9, i64 0}
!21 = distinct !{!21, !13}
!22 = distinct !{!22, !13}
!23 = !{!5, !5, i64 0}
!24 = distinct !{!24, !13}
!25 = distinct !{!25, !13}
!26 = distinct !{!26, !13}
!27 = distinct !{!27, !13}
!28 = distinct !{!28, !13}
!29 = distinct !{!29, !13}
!30 = distinct !{!30, !13}
!31 = distinct !{!31, !13}
!32 = distinct !{!32, !13}
!33 = distinct !{!33, !13}
