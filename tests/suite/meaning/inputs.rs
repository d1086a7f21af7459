//! Files that are not usable IR are named for what they are.

use super::{attempt, cases};
use crate::support::{Folder, project};
use std::fs;

const TWICE: &str = r#"define i64 @twice(i32 "llspec.index" %lanes, ptr %pair) "llspec.specialize" {
  %second = getelementptr { i32, i64 }, ptr %pair, i32 0, i32 1
  %value = load i64, ptr %second
  %result = shl i64 %value, 1
  ret i64 %result
}
"#;

fn assert_refused(folder: &Folder, inputs: &str, expected: &[&str]) {
    let message = folder.stderr(&format!("llspec {inputs} --lanes 1 -o out"), 1);
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
    assert!(!folder.path("out").exists());
}

#[test]
fn each_wrong_kind_of_file_is_named() {
    let folder = Folder::new();
    folder.write("k.c", "#include <stddef.h>\nint f;").run("clang-22 -c k.c");
    folder.run("llvm-ar-22 rc k.a k.o");
    let utf16: Vec<u8> = "\u{feff}; IR".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let newer = "newer\n!0 = !{!\"clang version 99.1.0\"}";
    let files: [(&[u8], &[&str]); 10] = [
        (b"", &["is an empty file"]),
        (&fs::read(folder.path("k.o")).unwrap(), &["is an object file"]),
        (&fs::read(folder.path("k.a")).unwrap(), &["is an archive"]),
        (&fs::read(folder.path("k.c")).unwrap(), &["C or C++ source"]),
        (&utf16, &["UTF-16", "UTF-8"]),
        (b"BC\xc0\xde\x35\x14\0\0", &["damaged bitcode"]),
        (b"\x89PNG\0\0", &["binary file"]),
        (b"\ndefine i32 @f() {\n  ret i64 0\n}", &["not valid LLVM IR", "in.ll:3"]),
        (b"define i32 @f() {\n  %x = add i32 %x, 1\n  ret i32 %x\n}", &["not valid LLVM IR", "%x = add"]),
        (newer.as_bytes(), &["LLVM 99", "LLVM 22", "clang 22"]),
    ];
    for (bytes, expected) in files {
        assert_refused(folder.write("in.ll", bytes), "in.ll", expected);
    }
}

#[test]
fn inputs_that_do_not_link_are_named() {
    let folder = Folder::new();
    folder.write("a.ll", TWICE).write("b.ll", TWICE).write("arm.ll", "target triple = \"aarch64-linux-gnu\"");
    assert_refused(&folder, "a.ll b.ll", &["`twice` is defined twice", "b.ll"]);
    assert_refused(&folder, "a.ll arm.ll", &["x86_64", "arm.ll for aarch64"]);
    let named = "@table = internal global i32 0\nmodule asm \".quad table\"";
    assert_refused(
        folder.write("a.ll", named).write("b.ll", named),
        "a.ll b.ll",
        &["assembly in a.ll", "`table`"],
    );
}

#[test]
fn ir_without_a_target_has_this_platforms_layout() {
    let main = "struct pair { int a; long b; }; long twice_dispatch(struct pair *);
        int main(void) { return twice_dispatch(&(struct pair){1, 21}) != 42; }";
    let folder = Folder::new();
    folder.write("k.ll", TWICE).write("main.c", main).run("llspec k.ll --lanes 1 -o .");
    folder.run("clang-22 main.c libk.a -o main");
    folder.run("./main");
}

#[test]
fn vectorized_input_draws_a_warning_with_the_flags_to_use() {
    let folder = Folder::new();
    for (flags, warns) in [("-O2", true), ("-O2 -flto=thin", false)] {
        folder.run(&format!(
            "clang-22 {flags} -emit-llvm -o kernel2.bc -c $ROOT/tests/cases/cross_unit_call/kernel2.c"
        ));
        let messages = folder.stderr("llspec kernel2.bc --lanes 1 -o .", 0);
        assert_eq!(
            messages.contains("already vectorized") && messages.contains("-disable-llvm-passes"),
            warns
        );
    }
}

#[test]
fn an_older_clangs_coroutines_are_read_once_lowered() {
    let folder = Folder::new();
    let compile = |flags: &str| {
        let source = "$ROOT/tests/cases/cxx_coroutines/kernel.cpp";
        folder.run(&format!("clang++-19 -std=gnu++20 -O2 {flags} -emit-llvm {source} -o k.ir"));
        attempt(&folder, "env TMPDIR=. llspec k.ir --lanes 1,8")
    };
    for flags in ["-c", "-c -g", "-S"] {
        let message = compile(&format!("{flags} -Xclang -disable-llvm-passes")).unwrap_err();
        assert!(message.contains("has coroutines, so make it with clang 22"), "{message}");
    }
    compile("-c").unwrap();
    for flags in ["-O0", "-O2"] {
        cases::run(&Folder::new(), &project("tests/cases/cxx_coroutines"), 19, flags).unwrap();
    }
}
