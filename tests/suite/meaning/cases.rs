//! The programs in tests/cases, each of which sets one trap.
//!
//! Each is built from one kind of IR. `LLSPEC_TEST_CASES=all` builds every case from every kind, and a list
//! of names builds those cases from the newest clang's.

use super::{IR_KINDS, attempt, expect, try_each};
use crate::support::{Folder, project};
use itertools::{Itertools, iproduct};
use std::path::Path;
use std::{env, fs};

const CLANGS: [u32; 4] = [22, 19, 16, 14];

#[test]
fn every_case_prints_what_the_unspecialized_program_does() {
    let chosen = env::var("LLSPEC_TEST_CASES").ok();
    let mut runs = Vec::new();
    for (position, case) in files(&project("tests/cases"), "").iter().filter(|case| case.is_dir()).enumerate()
    {
        let name = case.file_name().unwrap().to_str().unwrap();
        let oldest =
            fs::read_to_string(case.join("oldest-clang")).map_or(0, |text| text.trim().parse().unwrap());
        let kinds = iproduct!(CLANGS, 0..IR_KINDS.len()).filter(|&(clang, _)| clang >= oldest).collect_vec();
        let kinds = match chosen.as_deref() {
            // Most users have the newest clang, so two cases in three get it.
            None if position % 3 > 0 => vec![kinds[position / 3 % 3]],
            None => vec![kinds[position / 3 % kinds.len()]],
            Some("all") => kinds,
            Some(names) if names.split(',').any(|chosen| chosen == name) => kinds[..3].to_vec(),
            Some(_) => continue,
        };
        for (clang, kind) in kinds {
            runs.push((format!("{name}-{clang}-{kind}"), (case.clone(), clang, IR_KINDS[kind])));
        }
    }
    assert!(!runs.is_empty());
    try_each(runs, |folder, (case, clang, flags)| run(folder, &case, clang, flags));
}

fn files(folder: &Path, prefix: &str) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    named.map(|entry| entry.path()).sorted().collect()
}

pub fn run(folder: &Folder, case: &Path, clang: u32, flags: &str) -> Result<(), String> {
    let main = &files(case, "main.c")[0];
    let compiler = match main.extension().unwrap() == "cpp" {
        true => format!("clang++-{clang} -w -std=gnu++20"),
        false => format!("clang-{clang} -w"),
    };
    let mut inputs = String::new();
    for (number, kernel) in files(case, "kernel").iter().enumerate() {
        attempt(folder, &format!("{compiler} {flags} -emit-llvm -c '{}' -o {number}.bc", kernel.display()))?;
        inputs += &format!("{number}.bc ");
    }
    // Where x16 cannot run, this is the variant with as many lanes, and with fused multiply-add.
    let wide = "--variant wide:lanes=16,cpu=x86-64-v3";
    attempt(folder, &format!("llspec {inputs} --lanes 1,4,8,16 {wide} --name k -o ."))?;
    if !attempt(folder, "llvm-nm-22 --defined-only k.x8.o")?.contains("_x8") {
        return Err("nothing was specialized".into());
    }
    // The newest variant comes first, so that the linker would choose any shared symbol that it defined.
    let objects = "k.x16.o k.wide.o k.x8.o k.x4.o k.x1.o k.base.o";
    attempt(folder, &format!("{compiler} -O1 {objects} '{}' -pthread -lm -o main", main.display()))?;
    let expected = fs::read_to_string(case.join("expected.txt")).unwrap();
    for variant in ["x1", "x4", "x8", "x16", "wide"] {
        expect(folder, &format!("env LLSPEC_VARIANT={variant} prlimit --cpu=5 ./main"), &expected)?;
    }
    expect(folder, "qemu-x86_64 -cpu qemu64 main", &expected)
}

#[test]
fn a_program_that_crashes_llvm_gives_right_code_or_a_reproducer() {
    let source = fs::read_to_string(project("tests/cases/llvm-crash.c")).unwrap();
    let marked = "LLSPEC_SPECIALIZE unsigned interpret(LLSPEC_INDEX unsigned lanes";
    let main = r#"unsigned interpret_dispatch(const char *, unsigned *), regs[16];
        int main(void) { return interpret_dispatch("\1\3\2\3", regs) || regs[0] != 2 || regs[15] != 47; }"#;
    let folder = Folder::new();
    folder.write("k.c", source.replace("unsigned interpret(unsigned lanes", marked)).write("main.c", main);
    folder.run(&format!("clang-22 {} -include $ROOT/runtime/llspec.h -emit-llvm -c k.c", IR_KINDS[0]));
    match attempt(&folder, "env TMPDIR=. llspec k.bc --lanes 1,4,8 -o out") {
        Ok(_) => {
            folder.run("clang-22 main.c out/libk.a -o main");
            for variant in ["x1", "x4", "x8"] {
                folder.run(&format!("env LLSPEC_VARIANT={variant} ./main"));
            }
        }
        Err(message) => {
            assert!(message.contains("exit status: 1") && message.contains("crashed"), "{message}");
            assert!(!folder.path("out/libk.a").exists());
        }
    }
}
