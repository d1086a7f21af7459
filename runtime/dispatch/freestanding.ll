; Without a C library there is no environment, and nobody to tell.
define internal ptr @llspec.variable(ptr %name) #0 {
  ret ptr null
}

define internal void @llspec.say(ptr %line, i64 %size) #0 {
  ret void
}
