; Not getenv: it calls string functions, which may be dispatched themselves, or not yet relocated.
@environ = external global ptr

define internal ptr @llspec.variable(ptr %name) #0 {
start:
  %first = load ptr, ptr @environ
  ; It is null until the C library starts.
  %early = icmp eq ptr %first, null
  br i1 %early, label %unset, label %entry
entry:
  %place = phi ptr [%first, %start], [%next.place, %skip]
  %text = load ptr, ptr %place
  %last = icmp eq ptr %text, null
  br i1 %last, label %unset, label %compare
compare:
  %rest = phi ptr [%text, %entry], [%next.rest, %same]
  %wanted = phi ptr [%name, %entry], [%next.wanted, %same]
  %next.rest = getelementptr i8, ptr %rest, i64 1
  %next.wanted = getelementptr i8, ptr %wanted, i64 1
  %byte = load i8, ptr %rest
  %wanted.byte = load i8, ptr %wanted
  %ended = icmp eq i8 %wanted.byte, 0
  %expected = select i1 %ended, i8 61, i8 %wanted.byte ; '='
  %equal = icmp eq i8 %byte, %expected
  br i1 %equal, label %same, label %skip
same:
  br i1 %ended, label %found, label %compare
skip:
  %next.place = getelementptr ptr, ptr %place, i64 1
  br label %entry
found:
  ret ptr %next.rest
unset:
  ret ptr null
}
