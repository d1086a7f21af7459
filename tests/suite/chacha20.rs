//! The ChaCha20 example: its results, its shape and its secrets.

use crate::gallery::{WIDE_ON_AVX2, run_variant};
use crate::support::{Folder, LLSPEC};
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, EncodingKind};
use object::{Object, ObjectSection, SectionKind};
use std::fs;

/// BLAKE3 of the ChaCha8 and ChaCha12 streams that the program writes, as RustCrypto's chacha20 0.10.2 makes them.
const REDUCED_ROUNDS: &str = "f0a05af6e8ec31411106244b4a41ad5390c033c813dfd121f69b7127c0741e2a";

fn specialize(arguments: &str) -> Folder {
    let folder = Folder::new();
    let warnings = folder.stderr(&format!("llspec $ROOT/ir-fixtures/chacha20.ll -o . {arguments}"), 0);
    assert_eq!(warnings, "");
    folder
}

fn link(folder: &Folder, source: &str, libraries: &str) {
    folder.run(&format!(
        "clang-22 -O1 -Wall -Wextra -Werror -I. $ROOT/{source} libchacha20.a {libraries} -o program"
    ));
}

fn check_results(arguments: &str, variants: &[&str]) {
    let folder = specialize(arguments);
    link(&folder, "tests/programs/chacha20.c", "-lcrypto");
    for variant in variants {
        if let Some(streams) = run_variant(&folder, variant, &[]) {
            assert_eq!(blake3::hash(&streams).to_string(), REDUCED_ROUNDS, "{variant}");
        }
    }
}

#[test]
fn every_variant_matches_the_rfc_and_openssl() {
    let arguments = format!("--lanes 1,3,4,6,8,16 {WIDE_ON_AVX2}");
    check_results(&arguments, &["x1", "x3", "x4", "x6", "x8", "x16", "w16"]);
}

#[test]
fn so_does_the_inlined_form_with_clones_for_each_round_count() {
    let arguments = "--lanes 1,8 --variant w32:lanes=32,features=+avx2 --inline-kept --index rounds=8,12";
    check_results(arguments, &["x1", "x8", "w32"]);
}

#[test]
fn kept_calls_stay_and_each_object_keeps_to_its_target() {
    let folder = specialize("--lanes 1,4,8,16");
    let core = folder.run("llvm-objdump-22 -dr --disassemble-symbols=core_x8 chacha20.x8.o");
    assert!(core.contains("call") && core.contains("double_round_x8"), "{core}");

    // The widest that each part holds: SSE2, AVX, AVX2 or AVX-512.
    for (part, level) in [("base", 0), ("x1", 0), ("x4", 1), ("x8", 2), ("x16", 3)] {
        let symbols = folder.run(&format!("llvm-nm-22 --just-symbol-name chacha20.{part}.o"));
        let is_inlined =
            |symbol: &str| ["line", "rounds", "quarter_round"].iter().any(|name| symbol.starts_with(name));
        assert!(part == "base" || !symbols.lines().any(is_inlined), "{symbols}");
        assert_eq!(
            highest_level(&fs::read(folder.path(format!("chacha20.{part}.o"))).unwrap()),
            level,
            "{part}"
        );
    }
}

fn highest_level(object: &[u8]) -> u8 {
    use CpuidFeature::*;
    let object = object::File::parse(object).unwrap();
    let code = object.sections().filter(|section| section.kind() == SectionKind::Text);
    let instructions =
        code.flat_map(|section| Decoder::new(64, section.data().unwrap(), DecoderOptions::NONE));
    let levels = instructions.map(|instruction| match instruction.cpuid_features() {
        _ if instruction.encoding() == EncodingKind::EVEX => 3,
        [INTEL8086 | INTEL186 | INTEL286 | INTEL386 | INTEL486 | X64 | CMOV | MULTIBYTENOP | SSE | SSE2] => 0,
        // The dispatcher asks the CPU, and asks for XCR0 only where CPUID allows it.
        [CPUID | XSAVE] => 0,
        [AVX] => 1,
        [AVX2] => 2,
        _ => 3,
    });
    levels.max().unwrap()
}

#[test]
fn one_binary_picks_a_variant_for_each_cpu() {
    let folder = specialize("--lanes 1,4,8");
    link(&folder, "examples/chacha20/demo.c", "");
    for (cpu, variant) in
        [("core2duo", "x1"), ("SandyBridge", "x4"), ("Haswell", "x8"), ("Haswell,-xsave", "x1")]
    {
        let printed = folder.run(&format!("qemu-x86_64 -cpu {cpu} ./program"));
        assert!(printed.contains(&format!("chose {variant}.")), "{cpu}: {printed}");
    }
}

#[test]
fn no_variant_branches_on_a_secret_or_indexes_by_one() {
    let valgrind = "valgrind --quiet --error-exitcode=9 ./program";
    for mode in ["", "--inline-kept"] {
        let folder = specialize(&format!("--lanes 1,4,8 {mode}"));
        link(&folder, "tests/programs/chacha20_secrets.c", "");
        assert_eq!(folder.run(&format!("{valgrind} x1 x4 x8")), "x1\nx4\nx8\n");
        assert!(folder.stderr(&format!("{valgrind} x1 --leak"), 9).contains("uninitialised"));
    }
}

#[test]
fn the_demo_times_each_variant() {
    let folder = Folder::new();
    let mut demo = folder.command("$ROOT/scripts/demo");
    let demo = demo.env("LLSPEC", LLSPEC).env("OUT", folder.path("out")).assert().success();
    demo.stdout(
        predicates::str::is_match(r"chose x\d+\.\n.*\n  x1 +[0-9.]+ GB/s\n  x4 +[0-9.]+ GB/s").unwrap(),
    );
}
