//! llspec in the place of a compiler, of cargo, and of a linker.

pub mod cargo;
pub mod cc;
mod process;
