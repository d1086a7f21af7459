//! The command line: its errors, its files, and what it does when LLVM fails.

mod config;
mod crashes;

use crate::support::Folder;
use std::collections::BTreeMap;
use std::fs;

const KERNEL: &str = r#"target triple = "x86_64-unknown-linux-gnu"

define i32 @inner(i32 "llspec.index" %lanes, i32 %x) "llspec.specialize" {
  %sum = add i32 %x, %lanes
  ret i32 %sum
}

define i32 @outer(i32 "llspec.index" %lanes, i32 %x) "llspec.specialize" {
  %sum = call i32 @inner(i32 %lanes, i32 %x)
  ret i32 %sum
}
"#;

/// A folder with `k.ll`.
fn kernel() -> Folder {
    let folder = Folder::new();
    folder.write("k.ll", KERNEL);
    folder
}

/// Every file of a subfolder, with a hash of its contents.
fn files(folder: &Folder, name: &str) -> BTreeMap<String, blake3::Hash> {
    let entries = fs::read_dir(folder.path(name)).unwrap().map(Result::unwrap);
    let hash = |entry: &fs::DirEntry| blake3::hash(&fs::read(entry.path()).unwrap_or_default());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), hash(&entry))).collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, status: i32, words: &str) {
    let message = folder.stderr(line, status);
    assert!(message.starts_with("error: ") && message.contains(words), "{line}: {message}");
}

#[test]
fn writes_objects_an_archive_and_a_header_by_default() {
    let folder = kernel();
    folder.run("llspec k.ll --lanes 1,8 -o out");
    assert!(files(&folder, "out").keys().eq(["k.base.o", "k.h", "k.x1.o", "k.x8.o", "libk.a"]));
}

#[test]
fn an_error_leaves_earlier_output_as_it_was() {
    let folder = kernel();
    folder.write("invalid.ll", "define i32 @f() {\n  ret i64 0\n}\n").write("empty.ll", "");
    folder.write("plain.ll", "define void @f() {\n  ret void\n}\n");
    folder.run("llspec k.ll --lanes 1,8 -o out");
    let before = files(&folder, "out");
    for (arguments, status, words) in [
        ("missing.ll", 1, "missing.ll"),
        ("invalid.ll", 1, "invalid.ll:2"),
        ("plain.ll", 1, "mark"),
        ("empty.ll", 1, "empty"),
        ("out/k.x8.o", 1, "object"),
        ("k.ll --lanes 0", 2, "from 1 to 256, not 0"),
        ("k.ll --lanes 4,257", 2, "not 257"),
        ("k.ll --lanes four", 2, "`four` is not a whole number"),
        ("k.ll --lanes ''", 2, "empty"),
        ("k.ll --emit objects", 2, "`objects` is not one of"),
        ("k.ll --variant a:lane=4", 2, "`lane` is not one of"),
        ("k.ll --variant ../a:lanes=4", 2, "letters, digits"),
        ("k.ll --variant a:cpu=haswel", 2, "`haswell`"),
        ("k.ll --variant a:features=+avx22", 2, "`avx2`"),
        ("k.ll --override x8=f", 2, "VARIANT:FUNCTION=SYMBOL"),
        ("k.ll --inline iner", 1, "did you mean `inner`?"),
        ("k.ll --index-parameter inner:y", 1, "0 lanes, 1 x"),
        ("", 2, "no input files"),
    ] {
        assert_refused(&folder, &format!("llspec --name k -o out {arguments}"), status, words);
        assert_eq!(files(&folder, "out"), before, "{arguments}");
    }
}

#[test]
fn files_appear_together_or_not_at_all() {
    let folder = kernel();
    folder.write("out/k.x1.o", "earlier").write("out/libk.a/in-the-way", "");
    let before = files(&folder, "out");
    assert_refused(&folder, "llspec k.ll --lanes 1,8 -o out", 1, "cannot write `out/libk.a`");
    assert_eq!(files(&folder, "out"), before);
}

#[test]
fn the_users_files_are_never_overwritten() {
    let folder = kernel();
    folder.write("k.x1.ll", KERNEL).write("k.h", "int outer(int, int);\n");
    let before = files(&folder, ".");
    assert_refused(&folder, "llspec ./k.x1.ll --name k --lanes 1 --emit ll", 1, "overwrite an input");
    assert_refused(&folder, "llspec k.ll --lanes 1", 1, "llspec did not write");
    assert_eq!(files(&folder, "."), before);
}

#[test]
fn input_as_people_save_and_type_it_gives_the_same_bytes() {
    let folder = kernel();
    let emit = "--emit obj,lib,header,ll,bc,asm,merged,higher,dot,json,html";
    folder.run(&format!("llspec k.ll --lanes 4,8 {emit} -o clean"));
    folder.write("crlf/k.ll", KERNEL.replace('\n', "\r\n")).write("bom/k.ll", format!("\u{feff}{KERNEL}"));
    folder.write("mes données/k.ll", KERNEL);
    for arguments in [
        "crlf/k.ll --lanes 4,8",
        "bom/k.ll --lanes 4,8",
        "'mes données/k.ll' --lanes 4,8",
        "k.ll --lanes '8, 4,4'",
        "k.ll --lanes 8 --lanes 4",
    ] {
        folder.run(&format!("llspec {arguments} {emit} -o 'à part'"));
        assert_eq!(files(&folder, "à part"), files(&folder, "clean"), "{arguments}");
        fs::remove_dir_all(folder.path("à part")).unwrap();
    }
}

#[test]
fn any_file_name_gives_a_library_that_links() {
    let folder = Folder::new();
    folder.write("2 café-noir.ll", KERNEL).run("llspec '2 café-noir.ll' --lanes 1");
    let main = "#include \"2 café-noir.h\"\nint main(void) { return _2_caf__noir_select(\"x1\") + outer_dispatch(-1); }";
    folder.write("main.c", main).run("clang-22 main.c 'lib2 café-noir.a' -o main");
    folder.run("./main");
}

#[test]
fn output_is_the_same_at_any_thread_count_and_from_any_folder() {
    let outputs = [1, 4].map(|jobs| {
        let folder = Folder::new();
        folder.write("sort.c", fs::read(crate::support::project("examples/sort/sort.c")).unwrap());
        folder.run(&format!(
            "llspec sort.c --lanes 1,4,8 --jobs {jobs} --emit obj,lib,header,ll,bc,json,html -o out"
        ));
        files(&folder, "out")
    });
    assert_eq!(outputs[0], outputs[1]);
}

#[test]
fn timings_name_each_stage_and_variant() {
    let table = kernel().stderr("llspec k.ll --lanes 1,8 --timings", 0);
    let heading: Vec<_> = table.lines().next().unwrap().split_whitespace().collect();
    assert_eq!(heading, ["stage", "(ms)", "total", "x1", "x8", "base"]);
    for stage in ["read", "optimize", "codegen", "wall clock"] {
        assert!(table.lines().any(|line| line.starts_with(stage)), "{table}");
    }
}

#[test]
fn warnings_can_be_denied() {
    let folder = Folder::new();
    let body = "for (int i = 0; i < lanes; i++) put(i);";
    folder.write("k.c", format!("#include <llspec.h>\nvoid put(int);\nLLSPEC_SPECIALIZE void f(LLSPEC_INDEX int lanes) {{ {body} }}"));
    assert!(folder.stderr("llspec k.c --lanes 8 --deny-warnings", 1).starts_with("warning: "));
    assert!(!folder.path("libk.a").exists());
    assert!(folder.stderr("llspec k.c --lanes 8", 0).contains("k.c:3"));
}

#[test]
fn describes_itself() {
    let folder = Folder::new();
    assert!(folder.run("llspec --version").contains("(LLVM 22."));
    assert!(folder.run("llspec man").contains(r"\-\-inline\-kept"));
    folder.write("complete.bash", folder.run("llspec completions bash")).run("bash -n complete.bash");
    assert!(folder.read("complete.bash").contains("--print-after"));
}
