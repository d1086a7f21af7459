declare ptr @getenv(ptr)

define internal ptr @llspec.variable(ptr %name) #0 {
  %value = call ptr @getenv(ptr %name)
  ret ptr %value
}
