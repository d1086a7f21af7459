//! Intrinsics in hand-written IR, which has no `target` attributes.

use crate::support::Folder;

const SHIFT: &str = r#"
target triple = "x86_64-unknown-linux-gnu"

define void @shift(i32 "llspec.index" %lanes, ptr %p) "llspec.specialize" {
  %x = load <8 x i32>, ptr %p, align 4
  %wide = icmp eq i32 %lanes, 8
  br i1 %wide, label %avx2, label %plain
avx2:
  %count = load <4 x i32>, ptr @count
  %y = call <8 x i32> @llvm.x86.avx2.psll.d(<8 x i32> %x, <4 x i32> %count)
  store <8 x i32> %y, ptr %p, align 4
  ret void
plain:
  %z = shl <8 x i32> %x, splat (i32 1)
  store <8 x i32> %z, ptr %p, align 4
  ret void
}

@count = global <4 x i32> <i32 1, i32 0, i32 0, i32 0>
"#;

const MAIN: &str = r#"int printf(const char *, ...); void shift(int, int *), shift_dispatch(int *);
int main(int count, char **words) {
    int x[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    shift_dispatch(x), shift(count > 1 ? 8 : 1, x);
    printf("%d %d", x[0], x[7]);
}"#;

#[test]
fn generic_code_may_hold_an_arm_for_another_cpu() {
    let folder = Folder::new();
    folder.write("k.ll", SHIFT).write("main.c", MAIN).run("llspec k.ll --lanes 1,8");
    folder.run("clang-22 main.c libk.a");
    assert_eq!(folder.run("qemu-x86_64 -cpu core2duo ./a.out"), "4 32");
    assert_eq!(folder.run("qemu-x86_64 -cpu Haswell ./a.out generic"), "4 32");
}

#[test]
fn a_variant_that_lacks_the_feature_is_named() {
    let folder = Folder::new();
    let error =
        folder.write("k.ll", SHIFT).stderr("llspec k.ll --lanes 1 --variant old:lanes=8,features=+avx", 1);
    assert!(
        error.contains("needs the feature `avx2`") && error.contains("in `shift_old`, variant old"),
        "{error}"
    );
}
