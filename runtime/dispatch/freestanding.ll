; Without a C library there is no environment.
define internal ptr @llspec.requested() #0 {
  ret ptr null
}
