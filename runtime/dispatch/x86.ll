define internal {i32, i32, i32, i32} @llspec.raw_cpuid(i32 %leaf, i32 %subleaf) #0 {
  %all = call {i32, i32, i32, i32} asm sideeffect "cpuid", "={ax},={bx},={cx},={dx},0,2"(i32 %leaf, i32 %subleaf)
  ret {i32, i32, i32, i32} %all
}

; One register of CPUID, or 0 if the CPU has no such leaf: past the last one, it answers for another.
define internal i64 @llspec.cpuid(i32 %leaf, i32 %subleaf, i32 %register) #0 {
start:
  %range = and i32 %leaf, u0x80000000
  %leaves = call {i32, i32, i32, i32} @llspec.raw_cpuid(i32 %range, i32 0)
  %last.leaf = extractvalue {i32, i32, i32, i32} %leaves, 0
  %has.leaf = icmp ule i32 %leaf, %last.leaf
  br i1 %has.leaf, label %leaf.exists, label %missing
leaf.exists:
  %first = icmp eq i32 %subleaf, 0
  br i1 %first, label %read, label %count
count:
  ; Leaf 13 has no count here, but its bit 0 is set wherever it has a subleaf 1.
  %subleaves = call {i32, i32, i32, i32} @llspec.raw_cpuid(i32 %leaf, i32 0)
  %last.subleaf = extractvalue {i32, i32, i32, i32} %subleaves, 0
  %has.subleaf = icmp ule i32 %subleaf, %last.subleaf
  br i1 %has.subleaf, label %read, label %missing
read:
  %all = call {i32, i32, i32, i32} @llspec.raw_cpuid(i32 %leaf, i32 %subleaf)
  %eax = extractvalue {i32, i32, i32, i32} %all, 0
  %ebx = extractvalue {i32, i32, i32, i32} %all, 1
  %ecx = extractvalue {i32, i32, i32, i32} %all, 2
  %edx = extractvalue {i32, i32, i32, i32} %all, 3
  %odd = trunc i32 %register to i1
  %late = icmp uge i32 %register, 2
  %early.one = select i1 %odd, i32 %ebx, i32 %eax
  %late.one = select i1 %odd, i32 %edx, i32 %ecx
  %value = select i1 %late, i32 %late.one, i32 %early.one
  %wide = zext i32 %value to i64
  ret i64 %wide
missing:
  ret i64 0
}

; XCR0: the registers that the system saves. XGETBV itself faults unless OSXSAVE is set.
define internal i64 @llspec.saved_state() #0 {
start:
  %ecx = call i64 @llspec.cpuid(i32 1, i32 0, i32 2)
  %osxsave = and i64 %ecx, u0x08000000
  %off = icmp eq i64 %osxsave, 0
  br i1 %off, label %nothing, label %read
read:
  %low = call i32 asm sideeffect "xgetbv", "={ax},{cx},~{dx}"(i32 0)
  %state = zext i32 %low to i64
  ret i64 %state
nothing:
  ret i64 0
}
