@llspec.variable = private constant [15 x i8] c"LLSPEC_VARIANT\00"

declare ptr @getenv(ptr)

; Before the C library has started, this finds nothing, but it does not fail.
define internal ptr @llspec.requested() #0 {
  %name = call ptr @getenv(ptr @llspec.variable)
  ret ptr %name
}
