declare i32 @sysctlbyname(ptr, ptr, ptr, ptr, i64)
declare ptr @__error()

; A name that the kernel lacks leaves the value 0, and sets errno.
define internal i64 @llspec.sysctl(ptr %name) #0 {
  %value = alloca i32
  %size = alloca i64
  store i32 0, ptr %value
  store i64 4, ptr %size
  %errno = call ptr @__error()
  %saved = load i32, ptr %errno
  call i32 @sysctlbyname(ptr %name, ptr %value, ptr %size, ptr null, i64 0)
  store i32 %saved, ptr %errno
  %answer = load i32, ptr %value
  %present = icmp ne i32 %answer, 0
  %flag = zext i1 %present to i64
  ret i64 %flag
}
