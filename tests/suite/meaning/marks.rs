//! Marks are found wherever clang leaves them, and wrong ones are refused.

use crate::support::Folder;
use std::fs;

const CLANG: &str = "clang-22 -include $ROOT/runtime/llspec.h -emit-llvm -c";

#[test]
fn wrong_marks_are_refused_with_their_line() {
    let folder = Folder::new();
    for (source, expected) in [
        ("LLSPEC_MARK(\"specialise\") void f(void) {}", "unknown mark `llspec.specialise`"),
        ("LLSPEC_INDEX void f(void) {}", "`llspec.index` is on a function"),
        ("LLSPEC_SPECIALIZE int x;", "`llspec.specialize` is on a variable"),
        ("void f(LLSPEC_INLINE int x) {}", "`llspec.inline` is on a parameter"),
        ("void f(int x) { LLSPEC_INDEX int lanes = x; }", "`llspec.index` is on a local variable"),
        (
            "struct s { LLSPEC_INDEX int n; }; int f(struct s *s) { return s->n; }",
            "`llspec.index` is on a field",
        ),
        ("LLSPEC_SPECIALIZE void f(LLSPEC_INDEX float x) {}", "must be an integer"),
        ("struct s { int n; }; LLSPEC_SPECIALIZE void f(LLSPEC_INDEX struct s x) {}", "must be an integer"),
        ("LLSPEC_SPECIALIZE LLSPEC_INLINE void f(void) {}", "conflict"),
    ] {
        folder.write("k.c", format!("\n{source}")).run(&format!("{CLANG} k.c"));
        let message = folder.stderr("llspec k.bc", 1);
        assert!(
            message.contains(expected) && message.contains("k.c:2") && message.contains("help"),
            "{message}"
        );
    }
}

#[test]
fn other_tools_annotations_stay_and_llspecs_go() {
    let source = r#"#define OTHER(text) __attribute__((annotate(text)))
        OTHER("on.data") int data;
        OTHER("on.function") LLSPEC_SPECIALIZE int f(LLSPEC_INDEX OTHER("on.parameter") int lanes) { return lanes; }"#;
    let folder = Folder::new();
    folder.write("k.c", source).run(&format!("{CLANG} k.c"));
    folder.run("llspec k.bc --lanes 1,8 --emit ll -o .");
    let (base, variant) = (folder.read("k.base.ll"), folder.read("k.x8.ll"));
    for kept in ["@llvm.global.annotations", "on.data", "on.function", "on.parameter"] {
        assert!(base.contains(kept), "{base}");
    }
    assert!(variant.contains("on.parameter"), "{variant}");
    for gone in ["llspec.index", "llspec.specialize"] {
        assert!(!base.contains(gone) && !variant.contains(gone), "{base}{variant}");
    }
}

#[test]
fn a_mark_on_a_declaration_reaches_the_definition() {
    let folder = Folder::new();
    folder.write("a.c", "LLSPEC_SPECIALIZE int f(int); int g(void) { return f(1); }");
    folder.write("b.c", "int f(int x) { return x; }").run(&format!("{CLANG} a.c b.c"));
    for inputs in ["a.bc b.bc", "b.bc a.bc"] {
        folder.run(&format!("llspec {inputs} --lanes 8 --name k -o ."));
        assert!(folder.run("llvm-nm-22 --defined-only k.x8.o").contains(" f_x8"));
    }
}

#[test]
fn an_index_that_optimized_ir_has_lost_is_found_or_refused() {
    let source =
        "LLSPEC_SPECIALIZE int f(int x, LLSPEC_INDEX int lanes, int y) { return x * 100 + lanes * 10 + y; }";
    let folder = Folder::new();
    folder.write("main.c", "int f_dispatch(int, int); int main(void) { return f_dispatch(2, 3) != 213; }");
    folder.write("k.c", format!("#include <llspec.h>\n{source}"));
    for (input, flags) in [("plain", ""), ("debug", "-g"), ("named", "-fno-discard-value-names")] {
        folder.run(&format!("clang-22 -I $ROOT/runtime -emit-llvm -c -O2 {flags} k.c -o {input}.bc"));
    }
    let agrees = |input| {
        folder.run(&format!("llspec {input} --lanes 1 --name k -o ."));
        folder.run("clang-22 main.c libk.a -o main");
        folder.run("./main");
    };
    agrees("plain.bc");
    fs::remove_file(folder.path("k.c")).unwrap();
    ["debug.bc", "named.bc"].into_iter().for_each(agrees);
    let message = folder.stderr("llspec plain.bc", 1);
    assert!(message.contains("in `f`") && message.contains("-disable-llvm-passes"), "{message}");
}
