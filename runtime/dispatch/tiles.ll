; Linux kills a process that touches the AMX tiles without asking first:
; arch_prctl(ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA). The bare system call leaves errno alone.
define internal i64 @llspec.tile_permission() #0 {
  %status = call i64 asm sideeffect "syscall", "={ax},0,{di},{si},~{cx},~{r11},~{memory}"(i64 158, i64 u0x1023, i64 18)
  %granted = icmp eq i64 %status, 0
  %flag = zext i1 %granted to i64
  ret i64 %flag
}
