//! `llspec.eval`.

use super::{INPUTS, assert_has, calls, refusal};
use crate::support::Folder;

/// Builds an input with and without llspec. Both must print the same, and only `left_*` may still be called.
fn matches_the_plain_build(compiler: &str, input: &str, left: usize) {
    let folder = Folder::new();
    let compile = format!("{compiler} -Wall -Wextra -Werror -I$ROOT/runtime {INPUTS}/{input}");
    folder.run(&format!("{compile} -lm -o plain"));
    let expected = folder.run("./plain");
    for flags in ["-O0 -g", "-O2 -Xclang -disable-llvm-passes -D_FORTIFY_SOURCE=2", "-O2"] {
        folder.run(&format!("{compile} {flags} -c -emit-llvm -o k.bc"));
        folder.run("llspec k.bc --lanes 1 --emit ll,lib -o out");
        let ir = folder.read("out/k.x1.ll");
        assert_eq!(calls(&ir, "gone_"), [""; 0], "with {flags}");
        assert!(flags == "-O2" || calls(&ir, "left_").len() == left, "with {flags}:\n{ir}");
        folder.run(&format!("{compiler} out/libk.a -lm -o specialized"));
        assert_eq!(folder.run("./specialized"), expected, "with {flags}");
    }
}

#[test]
fn c_calls_become_their_results_or_stay() {
    matches_the_plain_build("clang-22", "eval.c", 8);
}

#[test]
fn cxx_calls_become_their_results() {
    matches_the_plain_build("clang++-22", "eval.cpp", 0);
}

fn source(body: &str) -> String {
    format!(
        "#include <llspec.h>
        int puts(const char *); void *malloc(__SIZE_TYPE__); void free(void *); void abort(void); double sin(double);
        int counter; _Thread_local int local; extern const int elsewhere; int *const indirect[] = {{0, &counter}};
        LLSPEC_EVAL static long f(unsigned n, char *out) {{ {body} }}
        LLSPEC_SPECIALIZE long kernel(LLSPEC_INDEX unsigned lanes) {{ char out[8]; return f(lanes, out); }}"
    )
}

#[test]
fn effects_crashes_and_limits_are_errors() {
    let folder = Folder::new();
    for (body, message) in [
        ("return counter += n;", "touches `counter`"),
        ("return local;", "touches `local`"),
        ("return elsewhere;", "touches `elsewhere`"),
        ("return *indirect[n & 1];", "touches `counter`"),
        ("return puts(\"hello\");", "calls `puts`, which may do I/O"),
        ("__asm__ volatile(\"nop\"); return 0;", "inline assembly"),
        ("return __builtin_readcyclecounter();", "depends on the machine"),
        ("return llspec_vector_bits();", "calls `llspec_vector_bits`"),
        ("return (long)indirect % 4096 * n;", "computes with an address"),
        ("return (long)malloc(n);", "without freeing"),
        ("abort();", "aborts"),
        ("out[7 + n] = 1; return 0;", "out of bounds"),
        ("return *(volatile int *)(long)(n * 8);", "crashed: segmentation fault"),
        ("volatile char frame[1 << 16]; frame[0] = 1; return f(n + 1, out) + frame[0];", "stack overflow"),
        ("char *volatile p = malloc((long)n << 32); free(p); return 0;", "runs out of memory"),
        ("for (;;) {}", "did not finish in 1 s"),
    ] {
        folder.write("k.c", source(body));
        let messages = refusal(folder.command("llspec k.c --lanes 1 -o out").env("LLSPEC_EVAL_SECONDS", "1"));
        assert_has(&messages, &["cannot evaluate `f`", message, "`kernel`"]);
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn a_call_in_a_lane_loop_becomes_a_table() {
    let folder = Folder::new();
    let kernel = "#include <llspec.h>
        int counter;
        LLSPEC_EVAL static unsigned partner(unsigned lane, unsigned lanes) { return (lane * 3 + 1) % lanes; }
        LLSPEC_SPECIALIZE void mix(LLSPEC_INDEX unsigned lanes, int *restrict to, const int *from) {
          for (unsigned i = 0; i < lanes; i++) to[i] = from[i] + partner(i, lanes);
        }";
    folder.write("k.c", kernel).run("llspec k.c --lanes 4 --emit ll -o out");
    assert_has(&folder.read("out/k.x4.ll"), &["<i32 1, i32 0, i32 3, i32 2>"]);
    folder.write("k.c", kernel.replace("+ 1", "+ counter"));
    assert_has(&folder.stderr("llspec k.c --lanes 4", 1), &["touches `counter`"]);
}

#[test]
fn another_target_gets_its_own_result_or_a_refusal() {
    let folder = Folder::new();
    // `char` is unsigned on AArch64 Linux, `long` has 32 bits on Windows, and AArch64 fuses the multiply.
    let body = "char c = -n; volatile double x = 1 + 0x1p-30; return c + 1000 * sizeof(long) + 10000 * (x * x - (1 + 0x1p-29) > 0);";
    folder.write("k.c", source(body)).write("sin.c", source("return 1e6 * sin(n);"));
    for (target, result) in
        [("aarch64-linux-gnu", "ret i64 18252"), ("x86_64-pc-windows-msvc", "ret i32 3996")]
    {
        folder.run(&format!("llspec k.c --target {target} --lanes 4 --emit ll -o out"));
        assert_has(&folder.read("out/k.x4.ll"), &[result]);
        let messages = folder.stderr(&format!("llspec sin.c --target {target} --lanes 4"), 1);
        assert_has(&messages, &["sin", "the target's C library may differ"]);
    }
}
