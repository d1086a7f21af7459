; What evaluated code is linked with. Each `llspec.hook.*` is a function in hooks.rs.

declare ptr @llspec.hook.read(ptr, i64)
declare ptr @llspec.hook.write(ptr, i64)
declare ptr @llspec.hook.foreign(ptr, i64)
declare void @llspec.hook.compare(ptr, ptr)
declare void @llspec.hook.address(ptr)
declare void @llspec.hook.stop(i64)
declare void @llspec.hook.allocated(ptr)
declare void @llspec.hook.freed(ptr)

; The linker drops a declaration that nothing uses yet.
@llspec.hooks = constant [5 x ptr] [ptr @llspec.hook.read, ptr @llspec.hook.write, ptr @llspec.hook.foreign,
                                    ptr @llspec.hook.address, ptr @llspec.hook.stop]

; Checks. Memory that is not the run's own has made-up addresses from 2^56, so most accesses skip the hook.

define ptr @llspec.check(ptr %hook, ptr %pointer, i64 %size) alwaysinline {
entry:
  %own = icmp ult ptr %pointer, inttoptr (i64 u0x100000000000000 to ptr)
  br i1 %own, label %done, label %other, !prof !0
other:
  %real = call ptr %hook(ptr %pointer, i64 %size)
  br label %done
done:
  %result = phi ptr [ %pointer, %entry ], [ %real, %other ]
  ret ptr %result
}

define void @llspec.check.compare(ptr %a, ptr %b) alwaysinline {
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %either = or i64 %x, %y
  %own = icmp ult i64 %either, u0x100000000000000
  br i1 %own, label %done, label %other, !prof !0
other:
  call void @llspec.hook.compare(ptr %a, ptr %b)
  br label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 100, i32 1}

; Stand-ins: `llspec.for.NAME` takes the place of NAME.

declare ptr @llspec.libc.aligned_alloc(i64, i64)
declare ptr @llspec.libc.calloc(i64, i64)
declare ptr @llspec.libc.realloc(ptr, i64)
declare void @llspec.libc.free(ptr)

define ptr @llspec.for.calloc(i64 %count, i64 %size) {
  %block = call ptr @llspec.libc.calloc(i64 %count, i64 %size)
  call void @llspec.hook.allocated(ptr %block)
  ret ptr %block
}

define ptr @llspec.for.malloc(i64 %size) {
  %block = call ptr @llspec.for.calloc(i64 1, i64 %size)
  ret ptr %block
}

define ptr @llspec.for.aligned_alloc(i64 %alignment, i64 %size) {
  %block = call ptr @llspec.for.__rust_alloc(i64 %size, i64 %alignment)
  ret ptr %block
}

define ptr @llspec.for.realloc(ptr %old, i64 %size) {
  call void @llspec.hook.freed(ptr %old)
  %block = call ptr @llspec.libc.realloc(ptr %old, i64 %size)
  call void @llspec.hook.allocated(ptr %block)
  ret ptr %block
}

define void @llspec.for.free(ptr %block) {
  call void @llspec.hook.freed(ptr %block)
  call void @llspec.libc.free(ptr %block)
  ret void
}

define void @llspec.for.free_sized(ptr %block, i64 %size) {
  call void @llspec.for.free(ptr %block)
  ret void
}

define ptr @llspec.for.__rust_alloc(i64 %size, i64 %alignment) {
  %unit = call i64 @llvm.umax(i64 %alignment, i64 16)
  %mask = sub i64 %unit, 1
  %last = or i64 %size, %mask
  %rounded = call i64 @llvm.uadd.sat(i64 %last, i64 1)
  %block = call ptr @llspec.libc.aligned_alloc(i64 %unit, i64 %rounded)
  call void @llspec.hook.allocated(ptr %block)
  call void @llvm.memset(ptr %block, i8 0, i64 %size, i1 false)
  ret ptr %block
}

define ptr @llspec.for.__rust_realloc(ptr %old, i64 %old.size, i64 %alignment, i64 %size) {
  %block = call ptr @llspec.for.__rust_alloc(i64 %size, i64 %alignment)
  %kept = call i64 @llvm.umin(i64 %old.size, i64 %size)
  call void @llvm.memcpy(ptr %block, ptr %old, i64 %kept, i1 false)
  call void @llspec.for.free(ptr %old)
  ret ptr %block
}

define void @llspec.for.__rust_dealloc(ptr %block, i64 %size, i64 %alignment) {
  call void @llspec.for.free(ptr %block)
  ret void
}

define void @llspec.for.__rust_no_alloc_shim_is_unstable_v2() {
  ret void
}

; As intrinsics, these get checked.

define ptr @llspec.for.memmove(ptr %to, ptr %from, i64 %size) {
  call void @llvm.memmove(ptr %to, ptr %from, i64 %size, i1 false)
  ret ptr %to
}

define ptr @llspec.for.memset(ptr %to, i32 %value, i64 %size) {
  %byte = trunc i32 %value to i8
  call void @llvm.memset(ptr %to, i8 %byte, i64 %size, i1 false)
  ret ptr %to
}

; What _FORTIFY_SOURCE makes of them.

define ptr @llspec.for.__memmove_chk(ptr %to, ptr %from, i64 %size, i64 %room) {
  call void @llvm.memmove(ptr %to, ptr %from, i64 %size, i1 false)
  ret ptr %to
}

define ptr @llspec.for.__memset_chk(ptr %to, i32 %value, i64 %size, i64 %room) {
  %result = call ptr @llspec.for.memset(ptr %to, i32 %value, i64 %size)
  ret ptr %result
}
