//! Random marked call graphs with lane loops, each compared with its unspecialized twin.
//!
//! `LLSPEC_TEST_PROGRAMS` and `LLSPEC_TEST_ARM_PROGRAMS` set how many run, and `LLSPEC_TEST_SEED` the first.

mod carries;
mod columns;
mod expression;
mod lane_loop;
mod program;
mod writer;

use super::{IR_KINDS, attempt, expect, seeds, try_each};
use crate::support::Folder;
use fastrand::Rng;
use itertools::Itertools;

/// Programs in one translation unit, which share the cost of starting the tools.
const BATCH: usize = 25;

#[test]
fn random_programs_agree_with_their_twins() {
    let seeds = seeds("LLSPEC_TEST_PROGRAMS", 50);
    try_each(seeds.chunks(BATCH).map(|batch| (format!("random-{}", batch[0]), batch)), |folder, batch| {
        run(folder, batch, false)
    });
}

#[test]
fn so_they_do_on_aarch64() {
    let seeds = seeds("LLSPEC_TEST_ARM_PROGRAMS", 25);
    try_each(seeds.chunks(BATCH).map(|batch| (format!("arm-{}", batch[0]), batch)), |folder, batch| {
        run(folder, batch, true)
    });
}

fn run(folder: &Folder, seeds: &[u64], is_arm: bool) -> Result<(), String> {
    let mut rng = Rng::with_seed(seeds[0]);
    // Wide and odd lane counts run on AVX2 or the baseline, so that every machine tests them.
    let variants = [
        (
            "native",
            rng.choice([4, 8, 8, 16, 16]).unwrap(),
            if rng.bool() { ",features=+avx2" } else { best(&mut rng) },
        ),
        (
            "odd",
            rng.choice([2, 3, 4, 5, 6, 7, 12, 17, 32]).unwrap(),
            rng.choice(["", ",features=+avx2"]).unwrap(),
        ),
    ];
    let arm = [("native", variants[0].1, ",features=+sve2"), ("odd", variants[1].1, "")];
    let (variants, target, runner) = match is_arm {
        true => (
            arm,
            "--target=aarch64-linux-gnu -static -fuse-ld=lld -ffp-contract=off",
            "qemu-aarch64 -cpu max,sve256=on",
        ),
        false => (variants, "", ""),
    };
    let clang =
        format!("clang-22 {target} -w -I $ROOT/runtime {}", rng.choice(["-fno-math-errno", ""]).unwrap());
    let prelude = format!("#define MAX {}\n{}", variants[0].1.max(variants[1].1), include_str!("prelude.h"));
    let flags = rng.choice([IR_KINDS[0], IR_KINDS[0], IR_KINDS[0], IR_KINDS[1], IR_KINDS[2]]).unwrap();
    let flags = if rng.u32(..4) == 0 { flags.into() } else { flags.replace(" -g", "") };
    let options = variants.map(|(name, lanes, features)| format!("--variant {name}:lanes={lanes}{features}"));
    let inline_kept = rng.choice(["", "", "--inline-kept"]).unwrap();

    let programs: Vec<_> = seeds.iter().map(|&seed| program::generate(seed)).collect();
    let source = format!("#include \"prelude.h\"\n{}", programs.iter().map(|p| &p.source).join("\n"));
    let (declarations, rows) =
        (programs.iter().map(|p| &p.declarations).join(""), programs.iter().map(|p| &p.row).join(""));
    folder.write("prelude.h", prelude).write("driver.c", include_str!("driver.c"));
    folder.write("k.c", &source).write("twins.c", source.replace("p_", "twin_"));
    folder.write(
        "programs.h",
        format!("{declarations}static const struct program programs[] = {{\n{rows}}};\n"),
    );

    let script = [
        format!("{clang} {flags} -emit-llvm -c k.c"),
        format!("llspec k.bc {} {inline_kept} --jobs 1 -o .", options.join(" ")),
        // The sanitizer shows that the generator's programs have one meaning.
        format!("{clang} -O0 -DTWIN -fsanitize=undefined -fsanitize-trap=all -c twins.c"),
        format!("{clang} -O1 driver.c twins.o libk.a -lm -o driver"),
    ];
    folder.write("script", script.join("\n"));
    script.iter().try_for_each(|line| attempt(folder, line).map(drop))?;
    variants
        .iter()
        .try_for_each(|(name, lanes, _)| expect(folder, &format!("{runner} ./driver {name} {lanes}"), ""))
}

fn best(rng: &mut Rng) -> &'static str {
    if is_x86_feature_detected!("avx512vbmi") {
        rng.choice([",cpu=x86-64-v4,features=+avx512vbmi", ",cpu=x86-64-v4,features=+avx512vbmi,width=256"])
            .unwrap()
    } else {
        ",cpu=x86-64-v3"
    }
}
