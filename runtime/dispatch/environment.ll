declare ptr @getenv(ptr)
declare i32 @<write>(i32, ptr, i64)

; Before the C library has started, this finds nothing, but it does not fail.
define internal ptr @llspec.variable(ptr %name) #0 {
  %value = call ptr @getenv(ptr %name)
  ret ptr %value
}

define internal void @llspec.say(ptr %line, i64 %size) #0 {
  call i32 @<write>(i32 2, ptr %line, i64 %size)
  ret void
}
