//! Debug info follows the code into each variant.

use super::IR_KINDS;
use crate::support::Folder;

const KERNEL: &str = r#"#include "llspec.h"
void observe(unsigned); unsigned unrelated = 77;
LLSPEC_INLINE static void report(LLSPEC_INDEX unsigned lanes, unsigned total) {
    unsigned scaled = total * 10;
    observe(scaled);
    observe(scaled + lanes);
}
LLSPEC_SPECIALIZE unsigned sum(LLSPEC_INDEX unsigned lanes, const unsigned *in) {
    static unsigned calls = 40; unsigned total = 0; calls++;
    for (unsigned i = 0; i < 8; i += lanes)
        for (unsigned l = 0; l < lanes; l++)
            total += in[i + l];
    report(lanes, total);
    return total;
}
"#;
const MAIN: &str = "unsigned sum_dispatch(const unsigned *);
void observe(unsigned x) {}
int main(void) { return sum_dispatch((unsigned[]){1, 2, 3, 4, 5, 6, 7, 8}) != 36; }";

#[test]
fn a_breakpoint_hits_in_each_variant_with_locals_and_a_backtrace() {
    let folder = Folder::new();
    folder.write("k.c", KERNEL).write("main.c", MAIN);
    folder.run(&format!("clang-22 {} -I $ROOT/runtime -emit-llvm -c k.c", IR_KINDS[0]));
    folder.run("llspec k.bc --lanes 1,4,8 -o .");
    folder.run("clang-22 -g main.c libk.a -o main");
    for lanes in [1, 4, 8] {
        let steps = [
            "break k.c:12",
            "run",
            "delete",
            "break k.c:5",
            "continue",
            "info locals",
            "backtrace",
            "up",
            "print lanes",
            "print calls",
            "print unrelated",
        ];
        let steps = steps.map(|step| format!("-ex '{step}' ")).concat();
        let session = folder.run(&format!("env LLSPEC_VARIANT=x{lanes} gdb -batch -nx {steps} ./main"));
        let value = format!("$1 = {lanes}\n$2 = 41\n$3 = 77\n");
        for seen in
            ["total += in[i + l];", "scaled = 360", "report (", "at k.c:13", "main () at main.c:3", &value]
        {
            assert!(session.contains(seen), "x{lanes} lacks `{seen}`:\n{session}");
        }
    }
}
