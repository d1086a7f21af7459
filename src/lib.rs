//! Specializes LLVM IR for each lane count and CPU, behind a run-time dispatcher.
//!
//! [`specialize`] does what the `llspec` command does, from files in memory to files in memory:
//!
//! ```
//! use llspec::{Emit, File, Options};
//!
//! let ir = r#"
//!     target triple = "x86_64-unknown-linux-gnu"
//!     define i32 @times(i32 "llspec.index" %lanes, i32 %x) "llspec.specialize" {
//!       %product = mul i32 %x, %lanes
//!       ret i32 %product
//!     }"#;
//! let input = File { name: "times.ll".into(), bytes: ir.into() };
//! let options = Options { lanes: vec![1, 8], emit: [Emit::Ll, Emit::Lib].into(), ..Options::default() };
//! let output = llspec::specialize(&[input], &options)?;
//!
//! assert_eq!(output.plan.entries[0].symbol, "times_dispatch");
//! assert!(output.parts[1].ir.as_ref().is_some_and(|x8| x8.contains("shl i32 %x, 3")));
//! assert!(output.files.iter().any(|file| file.name == "libtimes.a"));
//! # Ok::<(), llspec::Error>(())
//! ```
//!
//! LLVM runs in the caller's process, and can crash on damaged bitcode. The command contains that in a child.
//! Each stage is a [`tracing`] span.
#![warn(missing_docs)]

mod build;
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
mod job;
mod lanes;
mod llvm;
mod marks;
mod options;
mod output;
pub mod plan;
mod plugin;
mod symbol;
mod target;
#[doc(hidden)]
pub mod tools;
mod transform;

pub use diagnostic::{Diagnostic, Error, ErrorKind, Location, Result};
pub use options::*;
pub use output::*;
pub use target::{Target, Variant};

use itertools::Itertools;
use tracing::info_span;

/// Specializes the inputs, which are LLVM IR as text or bitcode. Everything happens in memory.
pub fn specialize(inputs: &[File], options: &Options) -> Result<Output> {
    let mut options = options.clone();
    inputs.iter().take(1).for_each(|first| options.name_after(first.name.as_ref()));
    pipeline(inputs, &options).map_err(|error| options.locate(error))
}

fn pipeline(inputs: &[File], options: &Options) -> Result<Output> {
    llvm::subtarget::initialize();
    let context = inkwell::context::Context::create();
    let (module, mut warnings) = info_span!("read").in_scope(|| input::read(&context, inputs))?;

    let stage = info_span!("plan").entered();
    marks::requested::apply(&module, options)?;
    transform::dispatcher::name_queries(&module, &options.name);
    warnings.extend(transform::prepare::with(&module, options)?);
    let job = job::Job::new(&module, options)?;
    let (plan, planned) = plan::make(&job, &module)?;
    drop(stage);

    let views = emit::view::Views::of_input(&job, &module, &plan)?;
    let built = build::run(&job, &module, &plan)?;
    let mut files = emit::files(&job, &built.parts, built.merged)?;
    files.extend(views.files(&plan, &built.parts, options));
    warnings.extend(planned.into_iter().chain(built.warnings));
    Ok(Output { plan, parts: built.parts, files, warnings: warnings.into_iter().unique().collect() })
}
