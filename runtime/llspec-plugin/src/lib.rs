//! Write primitive steps and tactics for llspec in plain Rust.
//!
//! A step replaces calls to the function of the same name while llspec specializes them.
//!
//! ```
//! /// Stands for `const uint32_t *squares(uint32_t lanes)`.
//! #[llspec_plugin::step]
//! fn squares(lanes: u32) -> Vec<u32> {
//!     (0..lanes).map(|lane| lane * lane).collect()
//! }
//! ```
#![deny(unsafe_code)]
#![warn(missing_docs)]

pub mod abi;
mod builder;
mod embed;
#[allow(unsafe_code)]
mod host;
mod registry;

pub use builder::{Builder, Variant};
pub use embed::{FromTerm, IntoTerm, Outcome, Plain};
pub use host::Term;
pub use llspec_plugin_macros::{register, step, tactic};
pub use registry::{PrimStep, Registry, Result, Stop};

#[doc(hidden)]
pub use {embed::expect_function, registry::enlist};
