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

use crate::diagnostic::Result;
use session::Role;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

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
