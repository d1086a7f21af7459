//! Turns a finished module into IR, assembly and an object, and checks what it may run.

use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{Machine, ModuleExt, Value};
use crate::options::{Emit, Options};
use crate::output::Part;
use crate::target::{Target, audit};
use crate::transform::features;
use inkwell::module::Module;
use inkwell::targets::FileType;

fn wants(options: &Options, kinds: &[Emit]) -> bool {
    kinds.iter().any(|&kind| options.emits(kind))
}

/// Fills in each form of a part that the options need.
pub fn part(job: &Job, machine: &Machine, module: &Module, target: &Target, part: &mut Part) -> Result<()> {
    let _stage = tracing::info_span!("codegen").entered();
    let in_part = |error: crate::Error| crate::Error {
        diagnostic: Box::new(error.diagnostic.variant(&part.name)),
        ..error
    };
    if cfg!(debug_assertions) || target != &job.baseline {
        verify(module).map_err(in_part)?;
    }
    check_intrinsics(job, module).map_err(in_part)?;
    let options = job.options;
    let assembly =
        wants(options, &[Emit::Asm, Emit::Html]).then(|| machine.emit(&module.clone(), FileType::Assembly));
    part.assembly =
        assembly.transpose().map_err(in_part)?.map(|bytes| String::from_utf8_lossy(&bytes).into());
    part.ir = wants(options, &[Emit::Ll, Emit::Html]).then(|| module.text());
    part.bitcode = wants(options, &[Emit::Bc, Emit::Merged]).then(|| module.bitcode());
    if wants(options, &[Emit::Obj, Emit::Lib, Emit::Json, Emit::Html]) {
        part.object = Some(object(job, machine, module, target).map_err(in_part)?);
    }
    Ok(())
}

/// The object of the module that holds every part. There, each clone has its variant's target as its own.
pub fn merged(job: &Job, module: &Module) -> Result<Part> {
    Ok(Part { object: Some(object(job, &job.machine()?, module, &job.baseline)?), ..Part::default() })
}

fn object(job: &Job, machine: &Machine, module: &Module, target: &Target) -> Result<Vec<u8>> {
    let object = machine.emit(module, FileType::Object)?;
    // The user answers for a function's own target, and for any assembly.
    audit::check(&job.platform, target, &object, |symbol, feature| {
        let function = module.named(symbol).filter(|global| global.is_defined_function());
        function.is_none_or(|function| job.target_of(function).has(feature) || has_assembly(function))
    })?;
    Ok(object)
}

pub fn verify(module: &Module) -> Result<()> {
    module
        .verify()
        .map_err(|why| Diagnostic::new(format!("llspec made invalid IR: {}", why.to_string_lossy())).bug())
}

/// Refuses an intrinsic that its function's target lacks, which LLVM would take as fatal.
fn check_intrinsics(job: &Job, module: &Module) -> Result<()> {
    let Some((call, feature)) = features::unsupported_calls(job, module).into_iter().next() else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("`{}` needs the feature `{feature}`", call.callee().name()))
        .function(&call.function().name())
        .at(call.location())
        .help("add the feature to the variant, or use the intrinsic only at lane counts that have it")
        .refused())
}

fn has_assembly(function: Value) -> bool {
    function.instructions().into_iter().any(|instruction| instruction.operands().any(Value::is_inline_asm))
}
