//! `llspec cc` as one word. It does not load LLVM, and so starts clang sooner.

use llspec::{console, driver::cc};
use std::{env, process::ExitCode};

fn main() -> ExitCode {
    let llspec = env::current_exe().unwrap_or_default().with_file_name("llspec");
    console::exit(cc::launch(&llspec, false, env::args_os().skip(1).collect()))
}
