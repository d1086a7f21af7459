//! Overrides, holes, more indexes, the higher-order form and marks by name, as users meet them.

use crate::support::{Folder, project};

/// Runs `./main` in a variant, on a CPU that has AVX2.
fn run_as(folder: &Folder, variant: &str) -> String {
    folder.run(&format!("env LLSPEC_VARIANT={variant} qemu-x86_64 -cpu Haswell main"))
}

fn symbols(folder: &Folder, object: &str) -> String {
    folder.run(&format!("llvm-nm-22 --demangle {object}"))
}

#[test]
fn a_fourth_chacha20_variant_has_a_double_round_written_by_hand() {
    let folder = Folder::new();
    folder.write("main.c", std::fs::read(project("examples/override/main.c")).unwrap());
    folder.run("llspec --config $ROOT/examples/override/llspec.toml -o out");
    folder.run("clang-22 -Wall -Wextra -Werror main.c $ROOT/examples/override/double_round.s out/libchacha20.a -o main");
    for part in ["x1", "x4", "x8", "lakey", "base"] {
        let symbols = symbols(&folder, &format!("out/chacha20.{part}.o"));
        assert_eq!(symbols.contains("U double_round_by_hand"), part == "lakey", "{part}");
    }
    for variant in ["x1", "x4", "x8", "lakey"] {
        assert_eq!(run_as(&folder, variant), format!("{variant} matches RFC 8439\n"));
    }

    // With a double round that does nothing, that variant alone goes wrong.
    folder
        .write("idle.c", "void double_round_by_hand(void *x) {}")
        .run("clang-22 main.c idle.c out/libchacha20.a -o main");
    assert_eq!(run_as(&folder, "x8"), "x8 matches RFC 8439\n");
    folder.command("qemu-x86_64 -cpu Haswell main").assert().code(1).stdout("lakey is wrong\n");
}

const HOLE: &str = "#include <llspec.h>
LLSPEC_SPECIALIZE int hole(LLSPEC_INDEX int lanes, int x);
int inside(int x) { return x + 100; }
int unfit(double x) { return x; }
__attribute__((target(\"avx2\"))) int wide(int x) { return x; }
LLSPEC_SPECIALIZE int top(LLSPEC_INDEX int lanes, int x) { return hole(lanes, x) + lanes; }
";

#[test]
fn each_variant_must_fill_a_hole() {
    let folder = Folder::new();
    let build = "llspec k.c --lanes 1,2 --override x1:hole=inside";
    let missing = folder.write("k.c", HOLE).stderr(build, 1);
    assert!(missing.contains("hole") && missing.contains("x2"), "{missing}");
    let unfit = folder.stderr(&format!("{build} --override x2:hole=unfit"), 1);
    assert!(unfit.contains("unfit") && unfit.contains("`i32 (i32)` is needed"), "{unfit}");
    let wide = folder.stderr(&format!("{build} --override x2:hole=wide"), 1);
    assert!(wide.contains("`wide` needs `avx`, which the variant x2 lacks"), "{wide}");

    folder.run(&format!("{build} --override x2:hole=outside --override x8:hole=wide --lanes 8"));
    let main = "#include \"k.h\"\n#include <stdio.h>\nint outside(int x) { return x + 200; }\n\
                int main(void) { printf(\"%d\", top_dispatch(10)); }";
    folder.write("main.c", main).run("clang-22 main.c libk.a -o main");
    assert_eq!([run_as(&folder, "x1"), run_as(&folder, "x2")], ["111", "212"]);
}

#[test]
fn a_named_index_picks_a_clone_or_falls_back() {
    let folder = Folder::new();
    let kernel = "#include <llspec.h>
        LLSPEC_SPECIALIZE int power(LLSPEC_INDEX int lanes, int x, LLSPEC_INDEX_NAMED(n) int n) {
            int result = 1;
            for (int i = 0; i < n; i++) result *= x;
            return __builtin_constant_p(n) ? -result : result;
        }";
    let main = "#include \"k.h\"\n#include <stdio.h>\n\
                int main(void) { for (int n = 1; n < 5; n++) printf(\"%d \", power_dispatch(3, n)); }";
    folder.write("k.c", kernel).write("main.c", main).run("llspec k.c --lanes 1,8 --index n=2,4");
    folder.run("clang-22 main.c libk.a -o main");
    assert_eq!([run_as(&folder, "x1"), run_as(&folder, "x8")], ["3 -9 27 -81 "; 2]);
    assert!(folder.stderr("llspec k.c --index m=2", 2).contains("the named indexes are n"));
    assert!(folder.stderr("llspec k.c --index n=5000000000", 2).contains("32 bits"));
}

#[test]
fn one_configuration_serves_every_file_of_a_build() {
    let folder = Folder::new();
    let marked =
        |name: &str| format!("#include <llspec.h>\nLLSPEC_SPECIALIZE int {name}(void) {{ return 1; }}");
    folder.write("a.c", marked("a")).write("b.c", marked("b"));
    folder.write(
        "llspec.toml",
        "version = 1\nlanes = [1, 8]\nprefer.a = 'x1'\noverride.x1.a = 'mine'\nindex.n = [2]",
    );
    folder.write(
        "main.c",
        "int a(void), b(void);\nint mine(void) { return 5; }\nint main(void) { return a() + b() != 6; }",
    );
    folder.run("llspec cc -c a.c b.c");
    folder.run("clang-22 main.c a.o b.o -o main");
    folder.run("qemu-x86_64 -cpu Haswell main");
}

#[test]
fn a_sort_is_cloned_for_each_comparison() {
    let main = r#"#include "sort.h"
        #include <stdio.h>
        static int by_last_digit(uint32_t a, uint32_t b) { return (int)(a % 10) - (int)(b % 10); }
        int main(void) {
            uint32_t items[100], scratch[50];
            for (int i = 0; i < 100; i++) items[i] = i * 37 % 100;
            sort_down(items, scratch, 100);
            for (int i = 0; i < 100; i++) if (items[i] != 99 - i) return 1;
            sort_up(items, scratch, 100);
            sort(items, scratch, 100, by_last_digit);
            for (int i = 0; i < 100; i++) if (items[i] != i % 10 * 10 + i / 10) return 2;
        }"#;
    let folder = Folder::new();
    folder.write("main.c", main).run("llspec $ROOT/examples/sort/sort.c --lanes 1 --emit lib,header,ll");
    folder.run("clang-22 main.c libsort.a -o main");
    folder.run("./main");
    let ir = folder.read("sort.x1.ll");
    for comparison in ["ascending", "descending"] {
        let clone = ir
            .split("\ndefine ")
            .find(|f| f.lines().next().unwrap().contains(&format!("@sort_x1.{comparison}")));
        let body = clone.expect(&ir).split("\n}").next().unwrap();
        let direct = |call: &str| call.contains("@sort_") || call.contains("@llvm.");
        assert!(body.lines().filter(|line| line.contains(" call ")).all(direct), "{body}");
    }
}

#[test]
fn the_higher_order_form_gives_the_same_results() {
    let folder = Folder::new();
    folder.write("main.c", std::fs::read(project("examples/override/main.c")).unwrap());
    folder.run("llspec $ROOT/examples/chacha20/chacha20.c --cflags -g --lanes 1 --emit higher,header -o out");
    let ir = folder.read("out/chacha20.higher.ll");
    let core = ir.lines().find(|line| line.starts_with("define") && line.contains("@core_higher(")).unwrap();
    assert!(core.contains("%lanes, ptr \"llspec.index\" %double_round, "), "{core}");

    folder.run("llspec out/chacha20.higher.ll --name chacha20 --lanes 1,8 --emit lib,asm -o out");
    folder.run("clang-22 main.c out/libchacha20.a -o main");
    for variant in ["x1", "x8"] {
        assert_eq!(run_as(&folder, variant), format!("{variant} matches RFC 8439\n"));
    }
    let assembly = folder.read("out/chacha20.x8.s");
    assert!(assembly.contains("callq\tdouble_round_x8") && !assembly.contains("callq\t*"));
}

#[test]
fn a_client_passes_its_own_function_to_the_higher_order_form() {
    let folder = Folder::new();
    let kernel = "#include <llspec.h>
        struct big { long a, b, c; };
        LLSPEC_SPECIALIZE long leaf(LLSPEC_INDEX int lanes, struct big b) { return lanes * b.c; }
        LLSPEC_INLINE static long middle(LLSPEC_INDEX int lanes, struct big b) { return leaf(lanes / 2, b); }
        LLSPEC_SPECIALIZE struct big top(LLSPEC_INDEX int lanes, struct big b) { b.a = middle(lanes, b); return b; }";
    let main = "struct big { long a, b, c; } top(int, struct big), top_higher(int, long (*)(int, struct big), struct big);
        static long mine(int lanes, struct big b) { return lanes + b.b; }
        int main(void) { struct big b = {1, 2, 3}; return top(8, b).a != 12 || top_higher(8, mine, b).a != 6; }";
    folder.write("k.c", kernel).write("main.c", main).run("llspec k.c --lanes 1 --emit higher");
    folder.run("clang-22 main.c k.higher.ll -o main");
    folder.run("./main");
}

#[test]
fn marks_by_demangled_name() {
    let folder = Folder::new();
    let kernel = "namespace dsp {
        template <class T> T twice(int lanes, T x) { return x + x + lanes; }
        int mix(int x, int lanes) { return twice(lanes, x) + twice(lanes, 1.5); }
        int mix(double x, int lanes) { return x; }
        }
        namespace other { int mix(int x) { return x; } }";
    folder.write("k.cpp", kernel);
    let marks = "--specialize 'dsp::mix(int,int)' --index-parameter 'mix(int, int):lanes' --inline twice --index-parameter twice:0";
    let tree = folder.run(&format!("llspec explain k.cpp --lanes 2 {marks}"));
    assert!(tree.contains("dsp::mix(int, int)<2> (entry") && !tree.contains("mix(double"), "{tree}");
    assert_eq!(tree.matches("<2>: inlined").count(), 2, "{tree}");
    assert!(folder.stderr("llspec k.cpp --specialize mix", 1).contains("`dsp::mix`, `other::mix`"));
}

#[test]
fn zig_needs_only_marks_from_the_command_line() {
    let page = std::fs::read_to_string(project("docs/overrides.md")).unwrap();
    let source = page.split_once("file=total.zig\n").unwrap().1.split_once("```").unwrap().0;
    let main = r#"#include "total.h"
        #include <stdio.h>
        int main(void) {
            uint32_t values[101];
            for (int i = 0; i < 101; i++) values[i] = i;
            printf("%s %u", total_variant(), total_dispatch(values, 101));
        }"#;
    let folder = Folder::new();
    folder.write("total.zig", source).write("main.c", main);
    let flags = "-O ReleaseFast -mcpu baseline -fno-emit-bin --verbose-llvm-bc=total.bc --cache-dir c --global-cache-dir c";
    folder.run(&format!("python3 -m ziglang build-obj total.zig {flags}"));
    folder.run(
        "llspec total.bc --specialize total --index-parameter total:0 --lanes 1,4,8 --emit lib,header,asm",
    );
    folder.run("clang-22 main.c libtotal.a -o main");
    for variant in ["x1", "x4", "x8"] {
        assert_eq!(run_as(&folder, variant), format!("{variant} 5050"));
    }
    assert!(folder.read("total.x8.s").contains("%ymm"));
}
