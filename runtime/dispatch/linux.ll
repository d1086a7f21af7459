declare i64 @getauxval(i64)
declare ptr @<errno>()

; An entry that the kernel lacks reads as 0, and sets errno.
define internal i64 @llspec.auxiliary(i64 %entry) #0 {
  %errno = call ptr @<errno>()
  %saved = load i32, ptr %errno
  %value = call i64 @getauxval(i64 %entry)
  store i32 %saved, ptr %errno
  ret i64 %value
}
