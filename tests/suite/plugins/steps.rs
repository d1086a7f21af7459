//! What steps and tactics do.

use super::{INPUTS, assert_has, cached, calls, refusal};
use crate::support::Folder;
use std::fs;

#[test]
fn the_examples_leave_constants_and_no_call() {
    let folder = Folder::new();
    let inputs = ["powers", "sort", "tabulate"].map(|name| format!("$ROOT/examples/plugins/{name}"));
    let inputs = inputs.map(|name| format!("{name}.c --load {name}.rs")).join(" ");
    let variants = "--lanes 1,4,8 --variant odd:lanes=13 --variant big:lanes=32";
    cached(&folder, &format!("llspec {inputs} --name plugins {variants} --emit ll,lib,header -o out"))
        .assert()
        .success()
        .stderr("");
    folder
        .run("clang-22 -Wall -Wextra -Werror -Iout $ROOT/examples/plugins/main.c out/libplugins.a -o check");
    for variant in ["x1", "x4", "x8", "odd", "big"] {
        folder.command("./check").env("LLSPEC_VARIANT", variant).assert().success();
        let ir = folder.read(&format!("out/plugins.{variant}.ll"));
        for step in ["powers", "sort_network", "tabulate"] {
            assert_eq!(calls(&ir, step), [""; 0], "in {variant}");
        }
        assert_has(&ir, &["i32 0, i32 1996959894, i32 -301047508"]);
    }
    assert_has(&folder.read("out/plugins.x4.ll"), &["i32 923521, i32 29791, i32 961, i32 31, i32 1]"]);
    assert_has(&folder.read("out/plugins.odd.ll"), &["@llvm.smin.v13i32"]);
    folder.command("./check").env("LLSPEC_VARIANT", "odd").assert().stdout("odd: ok\n");
}

#[test]
fn values_cross_in_both_directions_and_a_result_becomes_an_index() {
    let folder = Folder::new();
    let line =
        format!("llspec {INPUTS}/probe.c --load {INPUTS}/probe.rs --variant v:lanes=2,features=+sse4.2");
    cached(&folder, &format!("{line} --emit ll,lib -o out")).assert().success().stderr("");
    let ir = folder.read("out/probe.v.ll");
    assert_eq!(calls(&ir, "half").len(), 2, "a step that declines, or has no constant, leaves the call");
    assert!(calls(&ir, "inner").iter().all(|call| call.contains("()")), "{ir}");
    folder.run("clang-22 out/libprobe.a -o probe");
    assert_eq!(folder.run("./probe"), "20.75 1 3 28\n28 9 CAFÉ 623\nodd 9 24\n3 1003 1002 102\n5 9 2\n");
}

#[test]
fn a_step_that_goes_wrong_is_named_and_earlier_output_is_intact() {
    let folder = Folder::new();
    let llspec = |declaration: &str, body: &str| {
        let helpers = "int puts(const char *); static int noisy(void *s) { return puts(s); } static float real(void *s) { return 1; }";
        let head = "__attribute__((annotate(\"llspec.specialize\"))) long kernel(int *p) {";
        folder.write("k.c", format!("{helpers} {declaration};\n{head}\n{body};\n}}"));
        let mut command = cached(&folder, &format!("llspec k.c --load {INPUTS}/probe.rs --lanes 1 -o out"));
        command.env("LLSPEC_EVAL_SECONDS", "1");
        command
    };
    llspec("int half(int)", "return half(8)").assert().success();
    let output = || ["libk.a", "k.h", "k.x1.o"].map(|name| fs::read(folder.path("out").join(name)).unwrap());
    let earlier = output();
    let misbehave = "int misbehave(const char *)";
    for (declaration, body, message) in [
        (misbehave, "return misbehave(\"panic\")", "panicked at probe.rs"),
        (misbehave, "return misbehave(\"loop\")", "did not finish in 1 s"),
        (misbehave, "return misbehave(\"abort\")", "crashed: aborted"),
        (misbehave, "return misbehave(\"exit\")", "ended the process"),
        (misbehave, "return misbehave(\"hoard\")", "2048 MiB of memory"),
        (misbehave, "return misbehave(\"no luck\")", "failed: no luck"),
        ("int half(int, int)", "return half(1, 2)", "takes 1 argument, but the call passes 2"),
        (
            "int half(double)",
            "return half(2)",
            "expects argument 1 to be `i32`, but the call passes `double`",
        ),
        ("long half(int)", "return half(2)", "returns `i32`, but the call expects `i64`"),
        ("int measure(void *)", "return measure(noisy)", "is passed a function that calls `puts`"),
        ("int measure(void *)", "return measure(real)", "to return `i32`, but that returns `float`"),
        (
            "void overflow(int *)",
            "int t[2]; overflow(t); return t[*p]",
            "fills 12 bytes of an array that has room for 8",
        ),
        ("int nonsense(void)", "return nonsense()", "frobnicate"),
    ] {
        let name = declaration.split([' ', '(']).nth(1).unwrap();
        assert_has(
            &refusal(&mut llspec(declaration, body)),
            &[&format!("the step `{name}`"), message, "k.c:3", "`kernel`"],
        );
        assert!(output() == earlier);
    }

    let declined = llspec("int half(int)", "return half(3)").assert().success();
    assert_has(
        &String::from_utf8_lossy(&declined.get_output().stderr),
        &["no input defines `half`", "LLSPEC_STEP"],
    );
}

#[test]
fn a_table_of_structs_of_unknown_size_is_refused() {
    let source = "#include <llspec.h>
        typedef struct { int x, y, z; } Point;
        static Point point(unsigned i) { return (Point){i, i, i}; }
        void tabulate(Point *, unsigned, Point (*)(unsigned));
        LLSPEC_SPECIALIZE int pick(unsigned i) { Point all[8]; tabulate(all, 4, point); return all[i].x; }";
    let folder = Folder::new();
    folder.write("k.c", source);
    for target in ["x86_64-linux-gnu", "aarch64-linux-gnu"] {
        let line = format!("llspec k.c --target {target} --load $ROOT/examples/plugins/tabulate.rs");
        assert_has(&refusal(&mut cached(&folder, &line)), &["whose size in the source may be"]);
    }
}
