//! Csmith's programs, with marks in random places. `LLSPEC_TEST_CSMITH` sets how many run.

use super::{IR_KINDS, attempt, expect, seeds, try_each};
use crate::support::Folder;
use fastrand::Rng;
use itertools::Itertools;

const CLANG: &str = "clang-22 -w -I /usr/include/csmith -include $ROOT/runtime/llspec.h";

#[test]
fn marked_csmith_programs_keep_their_checksums() {
    try_each(seeds("LLSPEC_TEST_CSMITH", 5).into_iter().map(|seed| (format!("csmith-{seed}"), seed)), run);
}

fn run(folder: &Folder, seed: u64) -> Result<(), String> {
    let mut rng = Rng::with_seed(seed);
    let expected = loop {
        let limits = "--concise --max-funcs 5 --max-block-depth 3 --max-block-size 3 --max-array-dim 2";
        let program = folder.run(&format!("csmith --seed {} {limits}", rng.u32(..)));
        // Some programs have no calls, and some never end.
        if !program.contains("(void);\nstatic") {
            continue;
        }
        folder.write("k.c", program.lines().map(|line| marked(line, &mut rng)).join("\n"));
        attempt(folder, &format!("{CLANG} -O0 k.c -o reference"))?;
        if let Ok(checksum) = attempt(folder, "prlimit --cpu=1 --core=0 ./reference") {
            break checksum;
        }
    };
    attempt(folder, &format!("{CLANG} {} -emit-llvm -c k.c", rng.choice(IR_KINDS).unwrap()))?;
    attempt(folder, "llspec k.bc --lanes 1,8 -o .")?;
    attempt(folder, "clang-22 libk.a -o main")?;
    ["x1", "x8"].iter().try_for_each(|variant| {
        expect(folder, &format!("env LLSPEC_VARIANT={variant} prlimit --cpu=20 ./main"), &expected)
    })
}

/// The line with random marks, if it starts a function.
fn marked(line: &str, rng: &mut Rng) -> String {
    let starts = line.starts_with("static ") && line.contains(" func_") && line.ends_with(')');
    let Some((head, parameters)) = line.split_once('(').filter(|_| starts) else { return line.into() };
    let marks = ["LLSPEC_SPECIALIZE", "LLSPEC_MULTIVERSION", "LLSPEC_SPECIALIZE", "LLSPEC_INLINE", ""];
    let mark = rng.choice(if head.ends_with(" func_1") { &marks[..2] } else { &marks }).unwrap();
    let mut parameters = parameters.split(", ").map(|parameter| {
        let integer = parameter.contains("_t ") && !parameter.contains('*');
        format!("{}{parameter}", if integer && rng.bool() { "LLSPEC_INDEX " } else { "" })
    });
    format!("{mark} {head}({}", parameters.join(", "))
}
