//! `llspec cc` as a drop-in for clang.

use super::{defines, output_of};
use crate::support::{Folder, LLSPEC};
use predicates::str::contains;
use std::fs;

const KERNEL: &str = r#"#include "kernel.h"
static int calls;
__attribute__((noinline)) static int total(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += values[i] * values[i];
  return sum;
}
int kernel(const int *values, int count) { return total(values, count) + ++calls; }
"#;

const MAIN: &str = r#"#include "kernel.h"
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  int *values = calloc(64, sizeof(int));
  values[3] = 5;
  printf("%d\n", kernel(values, argc > 1 ? atoi(argv[1]) : 64));
  free(values);
}
"#;

/// A program whose only mark is in a header.
fn program() -> Folder {
    let folder = Folder::new();
    folder.write("kernel.h", "#include <llspec.h>\nLLSPEC_MULTIVERSION int kernel(const int *, int);\n");
    folder.write("kernel.c", KERNEL).write("main.c", MAIN);
    folder
}

#[test]
fn a_file_without_marks_comes_out_as_clangs() {
    let folder = program();
    let include = folder.run("llspec runtime include");
    folder.run(&format!("clang-22 -O2 -idirafter '{}' -c main.c -o clang.o", include.trim()));
    for compiler in [&format!("'{LLSPEC}' cc"), &format!("'{}'", env!("CARGO_BIN_EXE_llspec-cc"))] {
        assert_eq!(folder.stderr(&format!("{compiler} --lanes 4,8 -O2 -Wall -c main.c"), 0), "");
        assert_eq!(fs::read(folder.path("main.o")).unwrap(), fs::read(folder.path("clang.o")).unwrap());
    }
}

#[test]
fn the_one_word_compiler_does_not_load_llvm() {
    let needs =
        Folder::new().run(&format!("llvm-readelf-22 --needed-libs '{}'", env!("CARGO_BIN_EXE_llspec-cc")));
    assert!(needs.contains("libc.so") && !needs.contains("LLVM"), "{needs}");
}

#[test]
fn every_linker_takes_the_object() {
    let folder = program();
    folder.run(&format!("'{}' -O2 -g -c kernel.c main.c", env!("CARGO_BIN_EXE_llspec-cc")));
    assert!(defines(&folder, "kernel.o", "total_v3"));
    folder.run("llvm-dwarfdump-22 --verify kernel.o");
    for linker in ["-fuse-ld=bfd", "-fuse-ld=lld", "-fuse-ld=mold"] {
        assert_eq!(folder.stderr(&format!("llspec cc {linker} -Werror main.o kernel.o -o main"), 0), "");
        for variant in ["v1", "v2", "v3", "v4", "v4x"] {
            assert_eq!(output_of(&folder, "./main", variant), "26\n");
        }
    }
}

#[test]
fn clangs_flags_keep_their_meaning() {
    let folder = program();
    folder.run("llspec cc -O2 -c main.c");
    for flags in
        ["-O0 -g", "-Os -fno-pic -no-pie", "-O2 -flto", "-O3 -flto=thin -fuse-ld=lld", "-O1 -mcmodel=large"]
    {
        folder.run(&format!("llspec cc --lanes 1,8 {flags} kernel.c main.o -o main"));
        assert_eq!(output_of(&folder, "./main", "x8"), "26\n", "{flags}");
        assert!(defines(&folder, "main", "total_x8"), "{flags}");
    }
    folder.run("llspec cc --lanes 1,8 -O2 -fPIC -shared kernel.c -o libkernel.so -Wl,-z,text,-z,defs");
    assert!(
        folder.run("llspec cc --lanes 8 -O2 -ffunction-sections -S kernel.c -o -").contains(".text.total_x8")
    );
    folder.run("llspec cc -O2 --target=aarch64-linux-gnu -c kernel.c");
    assert!(defines(&folder, "kernel.o", "total_sve2"));
}

#[test]
fn sanitizers_and_profiles_see_the_clones() {
    let folder = program();
    folder.run("llspec cc --lanes 4 -O1 -fsanitize=address,undefined main.c kernel.c -o main");
    assert_eq!(folder.run("./main"), "26\n");
    let report = folder.stderr("./main 65", 1);
    assert!(report.contains("heap-buffer-overflow") && report.contains("total_x4"), "{report}");

    folder.run("llspec cc --lanes 4 -O1 -fprofile-instr-generate -fcoverage-mapping -c main.c kernel.c");
    folder.run("llspec cc -fprofile-instr-generate main.o kernel.o -o main");
    folder.run("./main");
    let counts = folder.run("llvm-profdata-22 show --counts --function=total default.profraw");
    assert!(counts.contains("Block counts: [64]"), "{counts}");
}

#[test]
fn flags_and_marks_come_from_a_response_file_or_llspec_toml() {
    let folder = program();
    folder.write("kernel.h", "int kernel(const int *, int);\n");
    folder.write(
        "my flags",
        "\u{feff}-O2 --lanes 8\r\n--multiversion=kernel -c kernel.c\r\n-o \"an object.o\"\r\n",
    );
    folder.run("llspec cc '@my flags'");
    assert!(defines(&folder, "'an object.o'", "total_x8"));

    folder.write("llspec.toml", "version = 1\nlanes = [4]\n[marks]\nmultiversion = [\"kernel\"]\n");
    folder.run("llspec cc -O2 -MMD -c kernel.c main.c");
    assert!(defines(&folder, "kernel.o", "total_x4"));
    assert_eq!(folder.read("kernel.d"), "kernel.o: llspec.toml kernel.c kernel.h\n");
}

#[test]
fn one_command_lets_a_mark_reach_another_source() {
    let folder = program();
    let entry = "int kernel(const int *values, int count) { return total(values, count) + 1; }";
    folder.write("entry.c", format!("#include \"kernel.h\"\nint total(const int *, int);\n{entry}"));
    folder.write(
        "total.c",
        KERNEL.replace("static int total", "int total").replace("int kernel", "int unused"),
    );
    folder.run("llspec cc --lanes 1,8 -O2 -r entry.c total.c -o both.o");
    assert!(defines(&folder, "both.o", "total_x8"));
    folder.run("llspec cc main.c both.o -o main");
    assert_eq!(output_of(&folder, "./main", "x8"), "26\n");
}

#[test]
fn sources_of_one_name_link_together() {
    let folder = program();
    folder.write(
        "other/kernel.c",
        format!("#include <llspec.h>\n{}", KERNEL.replace("int kernel", "LLSPEC_MULTIVERSION int other")),
    );
    folder.run("llspec cc --lanes 1,8 -O2 -c kernel.c");
    folder.run("llspec cc --lanes 1,4 -O2 -I. -c other/kernel.c -o other.o");
    folder.run("llspec cc main.c kernel.o other.o -o main");
    assert_eq!(folder.run("./main"), "26\n");
}

#[test]
fn sources_share_one_set_of_flags_and_one_choice() {
    let folder = program();
    folder.write(
        "b.c",
        r#"#include <llspec.h>
        int both_select(const char *), kernel(const int *, int), puts(const char *);
        LLSPEC_MULTIVERSION const char *where(void) { return llspec_variant_name(); }
        int other(const int *values, int count) { return -1; }
        int main(void) { return both_select("x1") || !puts(where()) || kernel(0, 0) != -1; }"#,
    );
    let compile = "llspec cc --name both --lanes 1,4 --override x1:kernel=other --prefer where=x4 -O2 -c";
    assert_eq!(folder.stderr(&format!("{compile} kernel.c b.c"), 0), "");
    folder.run("llspec cc kernel.o b.o -o main");
    assert_eq!(folder.run("./main"), "x1\n");
}

#[test]
fn an_unsupported_target_gets_a_plain_object() {
    let folder = program();
    assert!(
        folder.stderr("llspec cc --target=riscv64-linux-gnu -c kernel.c", 0).contains("without variants")
    );
    assert!(defines(&folder, "kernel.o", "kernel"));
}

#[test]
fn a_failure_is_clear_and_leaves_no_object() {
    let folder = program();
    assert!(folder.stderr("llspec cc --lanes 0 -c kernel.c", 2).contains("--lanes"));
    assert!(folder.stderr("llspec cc --variant a:features=+avx3 -c kernel.c", 1).contains("unknown feature"));
    folder.write("kernel.h", "oops");
    assert!(folder.stderr("llspec cc -c kernel.c", 1).contains("kernel.h:1:1"));
    assert!(!folder.path("kernel.o").exists());
    for line in ["llspec cc -c main.c", "llspec main.c"] {
        folder.command(line).env("PATH", "").assert().code(1).stderr(contains("apt-get install clang-22"));
    }
}

#[test]
fn the_header_is_harmless_to_other_compilers() {
    let folder = program();
    folder
        .write("only.c", "#include <llspec.h>\nLLSPEC_SPECIALIZE int f(LLSPEC_INDEX int n) { return n; }\n");
    let strict = "-Wall -Wextra -pedantic -Werror -fsyntax-only -I$ROOT/runtime only.c";
    // Without `__clang__`, clang's Microsoft mode takes the branch that MSVC takes.
    for compiler in [
        "gcc -std=c89",
        "g++ -xc++",
        "clang-22 -std=c89",
        "clang-22 --target=x86_64-windows-msvc -U__clang__",
    ] {
        folder.run(&format!("{compiler} {strict}"));
    }
}

#[test]
fn a_masked_load_stays_ahead_of_a_store_whoever_vectorizes_it() {
    let (folder, case) = (Folder::new(), "$ROOT/tests/cases/masked_swap");
    let expected = include_str!("../../cases/masked_swap/expected.txt");
    for flags in ["-O2", "-O2 -flto", "-O3 -flto=thin"] {
        folder.run(&format!("llspec cc {flags} -c {case}/kernel.c"));
        folder.run(&format!("clang-22 {flags} -fuse-ld=lld kernel.o {case}/main.c -o main"));
        assert_eq!(output_of(&folder, "./main", "v3"), expected, "{flags}");
        assert!(
            folder.run("llvm-objdump-22 --disassemble-symbols=take_v3 main").contains("maskmov"),
            "{flags}"
        );
    }
}

#[test]
fn a_wide_product_keeps_its_sign_when_clang_vectorizes_it() {
    let folder = Folder::new();
    let source = "LLSPEC_MULTIVERSION void high(unsigned long *restrict out, const short *a, int n) {
            for (int i = 0; i < n; i++) out[i] = (unsigned long)((long)a[i] * a[i + 1]) >> 16;
        }
        short a[65] = {-256, 256};
        int main(void) { unsigned long out[64]; high(out, a, 64); return out[0] != -1ul >> 16; }";
    folder.write("k.c", source).run("llspec cc -O2 -include llspec.h k.c -o main");
    for variant in ["v1", "v2", "v3", "v4"] {
        assert_eq!(output_of(&folder, "./main", variant), "");
    }
}
