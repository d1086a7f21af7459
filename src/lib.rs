//! Specializes LLVM IR for each lane count and CPU, behind a run-time dispatcher.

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
    llvm::subtarget::initialize();
    let context = inkwell::context::Context::create();
    let (module, mut warnings) = info_span!("read").in_scope(|| input::read(&context, inputs))?;

    let stage = info_span!("plan").entered();
    marks::requested::apply(&module, options)?;
    transform::dispatcher::name_queries(&module, &options.name);
    transform::prepare::run(&module);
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
