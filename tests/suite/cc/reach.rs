//! What one `multiversion` mark reaches, and what it leaves alone.

use super::{defines, output_of, symbols};
use crate::support::Folder;
use std::fs;

/// `WHERE` notes the variant of the function that it is in. `LOOP` gives a function something to gain.
const PRELUDE: &str = r#"#include <llspec.h>
#include <stdio.h>
#include <stdlib.h>
#define NOINLINE __attribute__((noinline))
#define LOOP(n) for (int i = 0; i < (n); i++) data[i] *= i
#define WHERE printf("%s:%s ", __func__, llspec_variant_name())
int data[64];
"#;

/// What a program prints in the variant `x4`, by each route, which must agree.
fn in_variant(file: &str, source: &str) -> String {
    let folder = Folder::new();
    folder.write(file, format!("{PRELUDE}{source}"));
    let (driver, linker) = if file.ends_with(".c") { ("cc", "gcc") } else { ("c++", "g++") };
    folder.run(&format!("llspec {driver} --lanes 1,4 -O2 {file} -o dropped-in"));
    folder.run(&format!("llspec {file} --lanes 1,4 --name k -o out"));
    folder.run(&format!("{linker} out/libk.a -o linked"));
    let printed = output_of(&folder, "./dropped-in", "x4");
    assert_eq!(printed, output_of(&folder, "./linked", "x4"));
    printed
}

#[test]
fn a_constant_table_reaches_clones_and_keeps_its_pointers() {
    let source = r#"
        #define STEP(name) static void name(int n) { LOOP(n); WHERE; }
        STEP(a) STEP(b) STEP(c) STEP(d) STEP(e) STEP(f) STEP(g) STEP(h) STEP(j) STEP(k)
        static const struct row { int size; void (*step)(int); } rows[] =
            {{1, a}, {2, b}, {3, c}, {4, d}, {5, e}, {6, f}, {7, g}, {8, h}, {9, j}, {10, k}, {0, 0}};
        static void (*const pair[])(int) = {a, b};
        LLSPEC_MULTIVERSION void *run(int first) {
          for (const struct row *row = rows + 7 + first; row->step; row++) row->step(row->size);
          void (*local)(int) = rows[first].step;
          if (local) local(3);
          void (*escapes)(int) = pair[first];
          escapes(3);
          return escapes;
        }
        int main(int count, char **_) { printf("%d ", run(count) == b); rows[count].step(1); }"#;
    assert_eq!(in_variant("k.c", source), "j:x4 k:x4 b:x4 b:x4 1 b:generic ");
}

#[test]
fn any_pointer_reaches_a_clone_or_is_called_as_it_is() {
    let source = r#"
        #define STEP(name) static int name(const char *text) { LOOP(*text - 'a'); WHERE; return 0; }
        STEP(first) STEP(second) STEP(passed)
        struct { int (*open)(const char *), (*close)(const char *); } hooks = {first, second};
        NOINLINE static int apply(int (*step)(const char *)) { return step("c"); }
        LLSPEC_MULTIVERSION int run(void) {
          hooks.open("b"), hooks.close("b"), apply(passed);
          return hooks.open == first;
        }
        int main(void) { int same = run(); hooks.close = puts; run(); printf("%d", same); }"#;
    assert_eq!(in_variant("k.c", source), "first:x4 second:x4 passed:x4 first:x4 b\npassed:x4 1");
}

#[test]
fn virtual_calls_reach_clones_however_many_classes_there_are() {
    let source = r#"
        struct Base { virtual ~Base() {} virtual void few(int) {} virtual void many(int) = 0; };
        template <int N> struct Many : Base { void many(int n) override { LOOP(n + N); WHERE; } };
        struct Other { virtual void unused(int n) { LOOP(n); } virtual void second(long) = 0; };
        struct Both : Many<0>, Other {
          void few(int n) override { LOOP(n); WHERE; throw n; }
          void second(long n) override { LOOP(n); WHERE; }
        } both;
        Base *all[] = {new Many<1>, new Many<2>, new Many<3>, new Many<4>, new Many<5>, new Many<6>,
                       new Many<7>, new Many<8>, new Many<9>, &both};
        LLSPEC_MULTIVERSION void run(Other *other, int n) {
          other->second(n);
          try { for (Base *each : all) each->many(n), each->few(n); } catch (int) { printf("caught"); }
        }
        int main(int count, char **) { run(&both, count); }"#;
    assert_eq!(in_variant("k.cpp", source), format!("second:x4 {}few:x4 caught", "many:x4 ".repeat(10)));
}

#[test]
fn a_function_handed_to_a_thread_runs_in_the_variant() {
    let source = r#"#include <pthread.h>
        static void *work(void *n) { LOOP((long)n); WHERE; return (void *)work; }
        LLSPEC_MULTIVERSION int run(long n) {
          pthread_t thread; void *result;
          pthread_create(&thread, 0, work, (void *)n), pthread_join(thread, &result);
          return result == (void *)work;
        }
        int main(int count, char **_) { printf("%d", run(count)); }"#;
    assert_eq!(in_variant("k.c", source), "work:x4 1");
}

#[test]
fn an_openmp_region_runs_in_the_variant() {
    let folder = Folder::new();
    let source = "LLSPEC_MULTIVERSION void run(int n) {\n#pragma omp parallel for\nLOOP(n); }";
    folder.write("k.c", format!("{PRELUDE}{source}"));
    assert!(folder.run("llspec cc --lanes 1,8 -O2 -fopenmp -S k.c -o -").contains("vpmulld"));
}

#[test]
fn a_helper_may_compute_an_index() {
    let source = r#"#include <algorithm>
        LLSPEC_SPECIALIZE static void leaf(LLSPEC_INDEX unsigned lanes) { printf("%u ", lanes); WHERE; }
        static unsigned half(unsigned n) { return (n + 1) / 2; }
        extern "C" LLSPEC_SPECIALIZE void run(LLSPEC_INDEX unsigned lanes, float x) {
          data[0] = x * x + x;
          leaf(half(lanes)), leaf(std::min(lanes, 3u));
        }
        extern "C" void run_dispatch(float);
        int main() { run_dispatch(1); }"#;
    assert_eq!(in_variant("k.cpp", source), "2 leaf:x4 3 leaf:x4 ");
}

#[test]
fn what_gains_nothing_is_not_cloned() {
    let folder = Folder::new();
    let source = r#"
        struct node { struct node *next; };
        NOINLINE static int plain(int n) { return n * 3 + data[0]; }
        NOINLINE static int list(struct node *p) { int n = 0; for (; p; p = p->next) n++; return n; }
        NOINLINE static void print(int n) { while (n--) printf("%d", n); }
        NOINLINE __attribute__((cold)) static void seldom(int n) { LOOP(n); }
        NOINLINE static void dump(int n) { LOOP(n); }
        NOINLINE static void finish(int n) { LOOP(n); }
        NOINLINE static int count(int n) { return __builtin_popcount(n); }
        NOINLINE static int shift(int n) { return data[0] >> n; }
        NOINLINE static int above(int n) { return shift(n) + 1; }
        LLSPEC_MULTIVERSION int run(int n, struct node *p) {
          if (n < 0) dump(-n), abort();
          if (n == 77) finish(data[1]), exit(0);
          if (n > 99) seldom(n), print(n);
          return plain(n) + list(p) + count(n) + above(n);
        }"#;
    folder.write("k.c", format!("{PRELUDE}{source}")).run("llspec k.c -o out");
    let clones = |variant: &str| {
        let all = symbols(&folder, &format!("out/k.{variant}.o"));
        all.iter().filter_map(|name| name.strip_suffix(&format!("_{variant}"))).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(clones("v1"), "run");
    assert_eq!(clones("v2"), "count finish run");
    assert_eq!(clones("v3"), "above count finish run shift");
}

#[test]
fn builtins_become_instructions_and_constants() {
    let folder = Folder::new();
    let source = r#"#include <llspec.h>
        #include <math.h>
        void yes(void), no(void), asks(void);
        LLSPEC_MULTIVERSION double run(double x, long n) {
          __builtin_cpu_supports(HAS) && __builtin_cpu_supports(HAS_TOO) ? yes() : no();
          if (__builtin_cpu_supports(LACKS)) asks();
          return floor(x) + rint(x) + fma(x, x, x) + __builtin_popcountl(n);
        }"#;
    let assembly = |variant: &str, target: &str, [has, has_too, lacks]: [&str; 3]| {
        let names = format!(r#"'-DHAS="{has}"' '-DHAS_TOO="{has_too}"' '-DLACKS="{lacks}"'"#);
        folder
            .write("k.c", source)
            .run(&format!("llspec k.c {names} --target {target} --only {variant} --emit asm"));
        let text = folder.read(&format!("k.{variant}.s"));
        assert!(text.contains("\tyes") && !text.contains("\tno") && text.contains("\tasks"), "{text}");
        text
    };
    let text = assembly("v3", "x86_64-linux-gnu", ["avx2", "x86-64-v3", "avx512f"]);
    assert!(
        ["vroundsd\t$9", "vroundsd\t$4", "vfmadd", "popcnt"].iter().all(|name| text.contains(name)),
        "{text}"
    );
    assembly("i8mm", "aarch64-linux-gnu", ["dotprod", "bf16", "sve"]);
}

#[test]
fn code_that_clang_inlines_later_rounds_as_it_did() {
    let folder = Folder::new();
    folder.write("other.c", "float other(float a, float b, float c) { return a * b + c; }");
    folder.write(
        "k.c",
        "#include <llspec.h>\nfloat other(float, float, float);\n\
        static float near(float a, float b) { return a * b + a; }\n\
        LLSPEC_SPECIALIZE float run(float a, float b, float c) { return other(near(a, b), b, c); }",
    );
    folder.run("llspec cc -O2 -flto -fPIC -fvisibility=protected -c k.c other.c");
    folder.run("llspec cc -O2 -flto -fuse-ld=lld -shared k.o other.o -o k.so");
    let code = folder.run("llvm-objdump-22 --disassemble-symbols=run_v3 k.so");
    assert!(code.matches("vmulss").count() == 2 && !code.contains("vfmadd"), "{code}");
}

#[test]
fn the_benchmarks_kernels_agree_with_a_plain_build() {
    let folder = Folder::new();
    folder.run("cp -r $ROOT/benches/one-mark-c/. .");
    folder.run("clang-22 measure.c -ldl -o measure");
    for file in fs::read_dir(folder.path("kernels")).unwrap().map(|file| file.unwrap().file_name()) {
        let Some(name) = file.to_str().unwrap().strip_suffix(".c").filter(|name| !name.contains('.')) else {
            continue;
        };
        let helper = if name == "second-file" { "kernels/second-file.helper.c" } else { "" };
        let build = format!("llspec cc -O2 -fPIC -shared -include llspec.h kernels/{name}.c {helper} -lm");
        folder.run(&format!("{build} -DMARK= -o plain.so"));
        folder.run(&format!("{build} -DMARK=LLSPEC_MULTIVERSION -o marked.so"));
        assert!(defines(&folder, "marked.so", "kernel_v3"));
        for variant in ["v1", "v2", "v3", "v4", "v4x"] {
            output_of(&folder, "./measure 1024 0 ./plain.so ./marked.so", variant);
        }
    }
}
