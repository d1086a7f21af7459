; Chooses the variant. llspec fills in each <placeholder>, and adds:
;
;   @llspec.detect     one bit for each check that the CPU passes
;   @llspec.needs      for each variant, the bits that it needs
;   @llspec.names      for each variant, its name
;   @llspec.lines      for each variant, what LLSPEC_VERBOSE prints
;
; A choice is 1 + the position of a variant, and 0 is none. Slot 0 holds the choice for
; most entries, and slot N the choice for entries that prefer variant N.

@llspec.VARIANT = private constant [15 x i8] c"LLSPEC_VARIANT\00"
@llspec.PREFER = private constant [14 x i8] c"LLSPEC_PREFER\00"
@llspec.VERBOSE = private constant [15 x i8] c"LLSPEC_VERBOSE\00"

define internal i1 @llspec.runs(i32 %choice, <bits> %passed) #0 {
  %position = sub i32 %choice, 1
  %entry = getelementptr <bits>, ptr @llspec.needs, i32 %position
  %needs = load <bits>, ptr %entry
  %met = and <bits> %needs, %passed
  %runs = icmp eq <bits> %met, %needs
  ret i1 %runs
}

define internal ptr @llspec.name(i32 %choice) #0 {
  %position = sub i32 %choice, 1
  %name = getelementptr <name>, ptr @llspec.names, i32 %position
  ret ptr %name
}

define internal i1 @llspec.equal(ptr %a, ptr %b) #0 {
start:
  br label %compare
compare:
  %at = phi i64 [0, %start], [%next, %same]
  %a.at = getelementptr i8, ptr %a, i64 %at
  %b.at = getelementptr i8, ptr %b, i64 %at
  %a.byte = load i8, ptr %a.at
  %b.byte = load i8, ptr %b.at
  %equal = icmp eq i8 %a.byte, %b.byte
  br i1 %equal, label %same, label %done
same:
  %next = add i64 %at, 1
  %ended = icmp eq i8 %a.byte, 0
  br i1 %ended, label %done, label %compare
done:
  ret i1 %equal
}

; The last variant that runs here and has the wanted name, or any name if that is null.
define internal i32 @llspec.find(ptr %wanted, <bits> %passed) #0 {
start:
  %any = icmp eq ptr %wanted, null
  br label %try
try:
  %choice = phi i32 [<count>, %start], [%earlier, %skip]
  %runs = call i1 @llspec.runs(i32 %choice, <bits> %passed)
  br i1 %runs, label %supported, label %skip
supported:
  br i1 %any, label %found, label %compare
compare:
  %name = call ptr @llspec.name(i32 %choice)
  %equal = call i1 @llspec.equal(ptr %name, ptr %wanted)
  br i1 %equal, label %found, label %skip
skip:
  %earlier = sub i32 %choice, 1
  %exhausted = icmp eq i32 %earlier, 0
  br i1 %exhausted, label %none, label %try
found:
  ret i32 %choice
none:
  ret i32 0
}

; Fills a slot only if it is empty, so that a selection made meanwhile stands.
define internal void @llspec.settle(ptr %slot, i32 %preferred, i32 %requested, <bits> %passed) #0 {
start:
  %best = call i32 @llspec.find(ptr null, <bits> %passed)
  %indifferent = icmp eq i32 %preferred, 0
  %liked = select i1 %indifferent, i32 %best, i32 %preferred
  %runs = call i1 @llspec.runs(i32 %liked, <bits> %passed)
  %default = select i1 %runs, i32 %liked, i32 %best
  %free = icmp eq i32 %requested, 0
  %choice = select i1 %free, i32 %default, i32 %requested
  cmpxchg ptr %slot, i32 0, i32 %choice monotonic monotonic
  ret void
}

; The variant that an environment variable names, if it runs here.
define internal i32 @llspec.named_by(ptr %variable, <bits> %passed) #0 {
start:
  %name = call ptr @llspec.variable(ptr %variable)
  %unset = icmp eq ptr %name, null
  br i1 %unset, label %none, label %look
look:
  %choice = call i32 @llspec.find(ptr %name, <bits> %passed)
  ret i32 %choice
none:
  ret i32 0
}

define weak_odr hidden void @<key>.resolve() cold #0 <comdat> {
start:
  %passed = call <bits> @llspec.detect()
  %requested = call i32 @llspec.named_by(ptr @llspec.VARIANT, <bits> %passed)
  %suggested = call i32 @llspec.named_by(ptr @llspec.PREFER, <bits> %passed)
  %unsuggested = icmp eq i32 %suggested, 0
  %preferred = select i1 %unsuggested, i32 <preferred>, i32 %suggested
<settle>
  %verbose = call ptr @llspec.variable(ptr @llspec.VERBOSE)
  %quiet = icmp eq ptr %verbose, null
  br i1 %quiet, label %done, label %say
say:
  %choice = load atomic i32, ptr @<key>.slot0 monotonic, align 4
  %position = sub i32 %choice, 1
  %line = getelementptr [<line> x i8], ptr @llspec.lines, i32 %position
  call void @llspec.say(ptr %line, i64 <line>)
  br label %done
done:
  ret void
}

define weak_odr ptr @"<library>_variant"() #0 <comdat> {
start:
  br label %load
load:
  %choice = load atomic i32, ptr @<key>.slot0 monotonic, align 4
  %empty = icmp eq i32 %choice, 0
  br i1 %empty, label %resolve, label %done
resolve:
  call void @<key>.resolve()
  br label %load
done:
  %name = call ptr @llspec.name(i32 %choice)
  ret ptr %name
}

define weak_odr i32 @"<library>_select"(ptr %name) #0 <comdat> {
start:
  %null = icmp eq ptr %name, null
  br i1 %null, label %refuse, label %look
look:
  %passed = call <bits> @llspec.detect()
  %choice = call i32 @llspec.find(ptr %name, <bits> %passed)
  %none = icmp eq i32 %choice, 0
  br i1 %none, label %refuse, label %store
store:
<store>
  ret i32 0
refuse:
  ret i32 -1
}

; This runs once, and optimizing it would be half of a small build.
; The oldest CPU, and no vector register, red zone or library call: a kernel can run this too.
attributes #0 = { noinline optnone noimplicitfloat noredzone nounwind uwtable "no-builtins" <target> }
