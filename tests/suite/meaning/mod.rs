//! Whatever the module, every variant computes what the unspecialized program does.

mod cases;
mod csmith;
mod damaged;
mod debugger;
mod inputs;
mod libraries;
mod marks;
mod random;

use crate::support::Folder;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Unoptimized IR, which is best, and the two kinds that builds make without being asked.
const IR_KINDS: [&str; 3] = ["-O2 -g -Xclang -disable-llvm-passes", "-O0", "-O2"];

fn number(variable: &str) -> Option<u64> {
    env::var(variable).ok().map(|text| text.parse().unwrap())
}

/// As many seeds as the variable says, from `LLSPEC_TEST_SEED` on.
fn seeds(variable: &str, quick: u64) -> Vec<u64> {
    let first = number("LLSPEC_TEST_SEED").unwrap_or(0);
    (first..first + number(variable).unwrap_or(quick)).collect()
}

/// Runs a command line, and returns what it printed or why it failed.
fn attempt(folder: &Folder, line: &str) -> Result<String, String> {
    let output = folder.command(line).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
    if output.status.success() {
        Ok(stdout)
    } else {
        Err(format!("`{line}`: {}\n{stdout}{stderr}", output.status))
    }
}

/// Runs a command line that must print this.
fn expect(folder: &Folder, line: &str, expected: &str) -> Result<(), String> {
    let printed = attempt(folder, line)?;
    if printed == expected {
        Ok(())
    } else {
        Err(format!("`{line}` printed\n{printed}instead of\n{expected}"))
    }
}

/// Saves the files of a failed attempt, and reports it at once, since a long run may never end.
fn report(folder: &Folder, name: &str, fault: &str) -> PathBuf {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&kept).unwrap();
    for file in fs::read_dir(folder.path("")).unwrap().flatten().filter(|file| file.path().is_file()) {
        fs::copy(file.path(), kept.join(file.file_name())).unwrap();
    }
    println!("{}: {fault}", kept.display());
    kept
}

/// Makes each attempt in a folder of its own, and fails if any of them did.
fn try_each<T>(
    items: impl IntoIterator<Item = (String, T)>,
    attempt: impl Fn(&Folder, T) -> Result<(), String>,
) {
    let fails = |(name, item): (String, T)| {
        let folder = Folder::new();
        attempt(&folder, item).err().map(|fault| report(&folder, &name, &fault))
    };
    let failed: Vec<_> = items.into_iter().filter_map(fails).collect();
    assert!(failed.is_empty(), "{} failed: {failed:#?}", failed.len());
}
