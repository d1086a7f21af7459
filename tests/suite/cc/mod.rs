//! C and C++ builds: `llspec cc`, source inputs, build systems, and the reach of one mark.

mod builds;
mod compiler;
mod reach;

use crate::support::{Folder, LLSPEC};
use std::env;
use std::path::Path;

/// Runs a command line that finds `llspec` on PATH, and returns what it printed.
fn run_with_llspec(folder: &Folder, line: &str) -> String {
    let path = format!("{}:{}", Path::new(LLSPEC).parent().unwrap().display(), env::var("PATH").unwrap());
    let done = folder.command(line).env("PATH", path).assert().success();
    String::from_utf8_lossy(&done.get_output().stdout).into()
}

/// The names that an object or an archive defines.
fn symbols(folder: &Folder, file: &str) -> Vec<String> {
    folder.run(&format!("llvm-nm-22 --defined-only -j {file}")).lines().map(String::from).collect()
}

fn defines(folder: &Folder, file: &str, symbol: &str) -> bool {
    symbols(folder, file).iter().any(|name| name == symbol)
}

/// What a program prints when it runs this variant.
fn output_of(folder: &Folder, program: &str, variant: &str) -> String {
    let done = folder.command(program).env("LLSPEC_VARIANT", variant).assert().success();
    String::from_utf8_lossy(&done.get_output().stdout).into()
}
