//! Specializes LLVM IR for each lane count and CPU, behind a run-time dispatcher.

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod console;
mod diagnostic;
#[doc(hidden)]
pub mod driver;
mod emit;
mod input;
mod llvm;
mod marks;
mod options;
mod output;
pub mod plan;
mod plugin;
mod symbol;
mod target;

pub use diagnostic::{Diagnostic, Error, ErrorKind, Location, Result};
pub use options::*;
pub use output::*;
pub use target::{Target, Variant};
