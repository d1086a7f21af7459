//! Specializes LLVM IR for each lane count and CPU, behind a run-time dispatcher.

mod diagnostic;
mod symbol;

pub use diagnostic::{Diagnostic, Error, ErrorKind, Location, Result};
