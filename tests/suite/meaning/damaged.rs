//! Damaged bitcode and text end in a result or a message. `LLSPEC_TEST_DAMAGED` sets how many files run.

use super::{IR_KINDS, seeds, try_each};
use crate::support::Folder;
use fastrand::Rng;
use itertools::Itertools;
use std::fs;
use std::time::Duration;

#[test]
fn damaged_files_end_with_no_signal_panic_or_hang() {
    let folder = Folder::new();
    let intact = [("-c", IR_KINDS[0]), ("-S", IR_KINDS[0]), ("-c", IR_KINDS[1]), ("-S", IR_KINDS[1])].map(|(form, flags)| {
        let source = "$ROOT/tests/cases/runtime_index/kernel.c";
        folder.run(&format!("clang-22 {flags} -ffile-prefix-map=$ROOT=. -fdebug-compilation-dir=. -emit-llvm {form} {source} -o ir"));
        fs::read(folder.path("ir")).unwrap()
    });
    let seeds = seeds("LLSPEC_TEST_DAMAGED", 40).into_iter().map(|seed| (format!("damaged-{seed}"), seed));
    try_each(seeds, |folder, seed| {
        let name = if seed % 2 == 0 { "k.bc" } else { "k.ll" };
        folder.write(name, damage(intact[seed as usize % 4].clone(), seed));
        let mut command =
            folder.command(&format!("prlimit --as={} --core=0 llspec {name} --lanes 1,8 -o out", 2u64 << 30));
        let output =
            command.env("TMPDIR", folder.path("")).timeout(Duration::from_secs(300)).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        // A panic that was caught still names its line.
        match (output.status.code(), folder.path("out/libk.a").exists()) {
            (Some(0), true) => Ok(()),
            (Some(1), false) if messages.contains("error") && !messages.contains(".rs:") => Ok(()),
            _ => Err(format!("{}\n{messages}", output.status)),
        }
    });
}

fn damage(mut bytes: Vec<u8>, seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let (at, is_text) = (rng.usize(..bytes.len()), seed % 2 == 1);
    let end = bytes.len().min(at + rng.usize(1..64));
    match rng.u32(..8) {
        0 => bytes.truncate(at),
        1 => rng.fill(&mut bytes[at..end]),
        2 => drop(bytes.drain(at..end)),
        // Text that still parses reaches the later stages.
        3..6 if is_text => {
            let digit = rng.choice(bytes.iter().positions(u8::is_ascii_digit).collect_vec()).unwrap();
            bytes[digit] = rng.digit(10) as u8;
        }
        6 if is_text => {
            let mut lines = bytes.split(|&byte| byte == b'\n').collect_vec();
            let line = lines.remove(rng.usize(..lines.len()));
            lines.insert(rng.usize(..lines.len()), line);
            return lines.join(&b'\n');
        }
        _ => bytes[at] ^= 1 << rng.u32(..8),
    }
    bytes
}
