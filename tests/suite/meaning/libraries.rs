//! Several libraries from llspec live in one program.

use crate::support::Folder;
use std::fs;

#[test]
fn two_libraries_keep_their_statics_apart() {
    let folder = Folder::new();
    let case = "$ROOT/tests/cases/two_units";
    folder.run(&format!("clang-22 -O0 -fPIC -emit-llvm -c {case}/kernel.c {case}/kernel2.c"));
    folder.run("llspec kernel.bc --lanes 1,8 -o .");
    folder.run("llspec kernel2.bc --lanes 1,8 -o .");
    folder.run(
        "clang-22 -shared -Wl,--whole-archive libkernel.a libkernel2.a -Wl,--no-whole-archive -o libboth.so",
    );
    let expected = fs::read_to_string(crate::support::project("tests/cases/two_units/expected.txt")).unwrap();
    for libraries in ["libkernel.a libkernel2.a", "./libboth.so"] {
        folder.run(&format!("clang-22 {case}/main.c {libraries} -o main"));
        assert_eq!(folder.run("./main"), expected);
    }
    let exported = folder.run("llvm-nm-22 --dynamic --defined-only libboth.so");
    for private in [" state", " label", " step", "calls", "llspec"] {
        assert!(!exported.contains(private), "{exported}");
    }
}

#[test]
fn libraries_that_share_a_marked_template_link_together() {
    let source = r#"#include "llspec.h"
        template <class T> LLSPEC_SPECIALIZE T next(LLSPEC_INDEX unsigned lanes, T step) { static T sum; return sum += step; }
        LLSPEC_SPECIALIZE inline int twice(int x) { return 2 * x; }
        extern "C" LLSPEC_SPECIALIZE int NAME(LLSPEC_INDEX unsigned lanes) { return next(lanes, twice(1)); }"#;
    let main = "int a_dispatch(void), b_dispatch(void);
        int main(void) { return a_dispatch() != 2 || b_dispatch() != 4 || a_dispatch() != 6; }";
    let folder = Folder::new();
    folder.write("k.cpp", source).write("main.c", main);
    for name in ["a", "b"] {
        folder.run(&format!("clang-22 -I $ROOT/runtime -DNAME={name} -emit-llvm -c k.cpp -o {name}.bc"));
        folder.run(&format!("llspec {name}.bc --lanes 1,8 -o ."));
    }
    for linker in ["bfd", "lld"] {
        folder.run(&format!("clang-22 -fuse-ld={linker} main.c liba.a libb.a -o main"));
        folder.run("./main");
    }
}
