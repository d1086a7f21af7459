//! x86-64 and AArch64 under Linux, natively and in qemu.

use super::{DIGEST, choice, specialized};
use crate::support::Folder;

const ARM: &str = "--target=aarch64-linux-gnu";

#[track_caller]
fn assert_choices(folder: &Folder, qemu: &str, expected: &[(&str, &str)]) {
    for (cpu, variant) in expected {
        assert_eq!(choice(folder, &format!("{qemu} -cpu {cpu} ./a.out")), *variant, "on {cpu}");
    }
}

#[test]
fn one_binary_picks_the_best_lanes_for_each_cpu() {
    let folder = specialized("", "--lanes 1,4,8,16");
    folder.run("clang-22 main.c libkernel.a");
    let expected = [
        ("core2duo", "x1 1"),
        ("SandyBridge", "x4 4"),
        ("Haswell", "x8 8"),
        ("Haswell,-xsave", "x1 1"),
        ("Haswell,-avx", "x1 1"),
        ("Haswell,-sse4.1", "x1 1"),
        // Past its last leaf, CPUID answers for another.
        ("Haswell,level=5", "x4 4"),
    ];
    assert_choices(&folder, "qemu-x86_64", &expected);
}

#[test]
fn one_missing_feature_rules_a_level_out() {
    let folder = specialized("", "");
    folder.run("clang-22 main.c libkernel.a");
    assert_choices(&folder, "qemu-x86_64", &[("qemu64", "v1 4"), ("Nehalem", "v2 4"), ("Haswell", "v3 8")]);
    for gap in ["-abm", "-movbe", "-bmi1", "-bmi2", "-f16c", "-fma", "-avx2", "-xsave"] {
        assert_choices(&folder, "qemu-x86_64", &[(&format!("Haswell,{gap}"), "v2 4")]);
    }
    for gap in ["-popcnt", "-cx16", "-lahf-lm", "-sse4.2", "xlevel=0x80000000"] {
        assert_choices(&folder, "qemu-x86_64", &[(&format!("Haswell,{gap}"), "v1 4")]);
    }
}

#[test]
fn a_selection_beats_the_environment_which_beats_a_preference() {
    let folder = specialized("", "--lanes 1,2,4,8,16 --prefer lane_count=x4");
    folder.run("clang-22 main.c libkernel.a");
    for (environment, cpu, selections, expected) in [
        ("", "Haswell", "", "x8 4"),
        ("", "core2duo", "", "x2 2"),
        ("LLSPEC_PREFER=x1", "Haswell", "", "x1 4"),
        ("LLSPEC_VARIANT=x1", "Haswell", "", "x1 1"),
        ("LLSPEC_VARIANT=x16", "Haswell", "", "x8 4"),
        ("LLSPEC_VARIANT=x", "Haswell", "", "x8 4"),
        ("LLSPEC_VARIANT=", "Haswell", "", "x8 4"),
        ("LLSPEC_VARIANT=x1", "Haswell", "x8", "selected x8 8"),
        ("", "Haswell", "x1 x16 x11 ''", "selected refused refused refused x1 1"),
    ] {
        let command = format!("env {environment} qemu-x86_64 -cpu {cpu} ./a.out {selections}");
        assert_eq!(choice(&folder, &command), expected, "{command}");
    }
    assert_eq!(
        folder.stderr("env LLSPEC_VERBOSE=1 LLSPEC_VARIANT=x2 ./a.out", 0).trim(),
        "llspec: kernel runs x2"
    );
}

#[test]
fn a_preference_of_all_entries_is_the_variant_in_use() {
    let folder =
        specialized("", "--lanes 1,2,3 --prefer lane_count=x2 --prefer scramble=x2 --prefer measure=x2");
    folder.run("clang-22 main.c libkernel.a");
    assert_eq!(choice(&folder, "./a.out"), "x2 2");
}

#[test]
fn glibc_and_musl_link_it_in_every_way() {
    let folder = specialized("-fPIC", "--lanes 1,2,8 --emit lib,merged");
    folder.run(
        "clang-22 -shared -Wl,-z,defs,-z,text,--whole-archive libkernel.a -Wl,--no-whole-archive -o libso.so",
    );
    for link in [
        "clang-22 main.c libkernel.a -pie -Wl,-z,text",
        "clang-22 main.c libkernel.a -no-pie -fuse-ld=lld",
        "clang-22 main.c libkernel.a -static-pie -fuse-ld=mold -Wl,--gc-sections",
        "clang-22 main.c kernel.o -static",
        "clang-22 main.c libso.so -Wl,-rpath,.",
        "musl-gcc main.c libkernel.a",
        "musl-gcc main.c kernel.o -static",
    ] {
        folder.run(link);
        assert_eq!(choice(&folder, "env LLSPEC_VARIANT=x2 ./a.out"), "x2 2", "{link}");
    }
    let exported = folder.run("llvm-nm-22 -D --defined-only libso.so");
    assert!(exported.contains("kernel_select") && !exported.contains("llspec"), "{exported}");
}

#[test]
fn the_first_call_may_come_before_the_c_library_starts() {
    let folder = specialized("", "--lanes 1,8");
    for mode in ["-static", "-pie"] {
        folder.run(&format!("clang-22 -DEARLY main.c libkernel.a {mode}"));
        assert_choices(&folder, "qemu-x86_64", &[("Haswell", "x8 8")]);
    }
}

#[test]
fn the_c_library_may_call_a_dispatched_function() {
    let strlen = "#include <llspec.h>
        LLSPEC_MULTIVERSION unsigned long strlen(const char *s) { unsigned long n = 0; while (s[n]) n++; return n; }";
    let main = "int puts(const char *); const char *k_variant(void); int main(void) { puts(k_variant()); }";
    let folder = Folder::new();
    folder.write("k.c", strlen).write("main.c", main).run("llspec k.c --cflags -fno-builtin --lanes 1,2,3");
    folder.run("clang-22 -static main.c libk.a");
    assert_eq!(folder.run("env -i LLSPEC_VARIANTS=x1 LLSPEC_VAR=x1 LLSPEC_VARIANT=x2 ./a.out"), "x2\n");
}

#[test]
fn aarch64_detects_its_optional_features() {
    let folder = specialized(&format!("{ARM} -fPIC"), "--emit lib,asm");
    folder.run("ld.lld-22 -shared --whole-archive libkernel.a -o libso.so");
    assert!(
        folder.read("kernel.dotprod.s").contains("udot") && !folder.read("kernel.neon.s").contains("udot")
    );
    let expected = [
        ("cortex-a53", "neon 4"),
        ("neoverse-n1", "dotprod 4"),
        ("max,sve=off", "i8mm 4"),
        ("max", "sve2 4"),
    ];
    for library in ["libkernel.a -static", "libkernel.a -pie", "libso.so -Wl,-rpath,."] {
        folder.run(&format!("clang-22 {ARM} -fuse-ld=lld -DEARLY main.c {library}"));
        assert_choices(&folder, "qemu-aarch64 -L /usr/aarch64-linux-gnu", &expected);
    }

    folder.run(
        "llspec kernel.bc --lanes 8 --variant wide:lanes=16,features=+sve --variant hash:features=+sha3",
    );
    folder.run(&format!("clang-22 {ARM} -fuse-ld=lld -static main.c libkernel.a"));
    assert_choices(
        &folder,
        "qemu-aarch64",
        &[("neoverse-n1", "x8 8"), ("a64fx", "wide 16"), ("max", "hash 4")],
    );
}

#[test]
fn freestanding_code_needs_no_c_library() {
    let x86 = [("core2duo", b'v' + 4), ("Haswell", b'v' + 8)];
    let arm = [("cortex-a53", b'n' + 4), ("neoverse-n1", b'd' + 4), ("max", b'i' + 4)];
    for (target, flag, qemu, expected) in [
        ("", "--freestanding", "qemu-x86_64", &x86[..]),
        ("-mgeneral-regs-only -mno-red-zone", "--freestanding", "qemu-x86_64", &x86),
        ("--target=aarch64-none-elf", "", "qemu-aarch64", &arm),
    ] {
        let folder = specialized(&format!("{target} -ffreestanding"), flag);
        folder.run(&format!("clang-22 {target} -ffreestanding -DDIGEST={DIGEST} -c main.c"));
        folder.run("ld.lld-22 -static main.o --whole-archive libkernel.a");
        for (cpu, status) in expected {
            folder.stderr(&format!("{qemu} -cpu {cpu} ./a.out"), (*status).into());
        }
        let uses_vectors = folder.run("llvm-objdump-22 -d libkernel.a").contains("%xmm");
        assert_eq!(uses_vectors, target.is_empty());
    }
}

#[test]
fn every_object_keeps_the_hardening_notes() {
    for (target, hardening, report, entry) in [
        ("", "-fcf-protection", "-z cet-report=error", "endbr64"),
        (ARM, "-mbranch-protection=standard", "-z bti-report=error", "bti\tc|paciasp"),
    ] {
        let folder = specialized(&format!("{target} {hardening} -fPIC"), "--emit lib,merged");
        for objects in ["libkernel.a", "kernel.o"] {
            folder.run(&format!("ld.lld-22 -shared {report} --whole-archive {objects}"));
            let sections = folder.run(&format!("llvm-readelf-22 -S {objects}"));
            assert_eq!(
                sections.matches(".note.GNU-stack").count(),
                sections.matches("Section Headers").count()
            );
        }
        // Whatever has an address that others can take must start with a landing pad.
        for function in ["measure", "scramble_dispatch", "kernel_select", "kernel_variant"] {
            let code = folder.run(&format!("llvm-objdump-22 --disassemble-symbols={function} a.out"));
            let first = code.split(">:\n").nth(1).and_then(|body| body.lines().next()).unwrap();
            assert!(entry.split('|').any(|pad| first.contains(pad)), "{code}");
        }
    }
}
