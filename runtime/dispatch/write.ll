declare i32 @<write>(i32, ptr, i64)

define internal void @llspec.say(ptr %line, i64 %size) #0 {
  call i32 @<write>(i32 2, ptr %line, i64 %size)
  ret void
}
