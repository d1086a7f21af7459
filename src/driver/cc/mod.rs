//! C and C++: source files as input, and `llspec cc`, a drop-in for clang.

mod arguments;
mod clang;
mod compiler;
mod runtime;
mod sources;

pub use compiler::{launch, run};
pub use runtime::Runtime;
pub use sources::{Loaded, Sources};
