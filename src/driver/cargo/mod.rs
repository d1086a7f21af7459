//! Rust: `cargo llspec`, which runs cargo with this program between it and rustc, rustdoc and the linker.
//!
//! ```text
//! command → cargo → compiler → rustc → linker → the real linker
//!                                        └ objects → program → reach → cut → specialize → lto
//! ```
//!
//! rustc stops each crate at bitcode that nothing has vectorized yet. At the link, the marked functions and
//! what they reach are cut out into one module, which is specialized. ThinLTO compiles the rest.

mod command;
mod compiler;
mod cut;
mod detected;
mod indirect;
mod linker;
mod lto;
mod note;
mod objects;
mod program;
mod reach;
mod session;
mod specialize;

use crate::diagnostic::{Diagnostic, Result};
use session::Role;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};

/// Runs a command line, in the role that its first word names.
pub fn run(mut words: Vec<OsString>) -> Result<ExitCode> {
    let arguments = words.split_off(1.min(words.len()));
    match words.first().and_then(|program| Role::of(Path::new(program))) {
        None => command::run(arguments),
        Some(Role::Rustc) => compiler::rustc(arguments),
        Some(Role::Rustdoc) => compiler::rustdoc(arguments),
        Some(Role::Linker) => linker::run(arguments),
    }
}

/// Runs a program to its end, and returns its status as a shell would.
fn status(command: &mut Command) -> Result<ExitCode> {
    let status: ExitStatus = command.status().map_err(|error| cannot_run(command, &error))?;
    Ok((status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)) as u8).into())
}

/// Runs a program that must succeed, and returns what it printed.
fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| cannot_run(command, &error))?;
    if !output.status.success() {
        let (program, why) = (command.get_program().display(), String::from_utf8_lossy(&output.stderr));
        return Err(Diagnostic::new(format!("`{program}` failed:\n{}", why.trim_end())).refused());
    }
    Ok(output.stdout)
}

fn cannot_run(command: &Command, error: &std::io::Error) -> crate::Error {
    Diagnostic::new(format!("cannot run `{}`: {error}", command.get_program().display())).refused()
}
