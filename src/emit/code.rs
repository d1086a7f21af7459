//! Turns a finished module into IR, assembly and an object, and checks what it may run.

use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{Machine, ModuleExt, Value};
use crate::options::{Emit, Options};
use crate::output::Part;
use crate::target::{Target, audit, intrinsics};
use inkwell::module::Module;
use inkwell::targets::FileType;
use std::collections::BTreeSet;

fn wants(options: &Options, kinds: &[Emit]) -> bool {
    kinds.iter().any(|&kind| options.emits(kind))
}

/// Fills in each form of a part that the options need. Returns warnings.
pub fn part(
    job: &Job,
    machine: &Machine,
    module: &Module,
    target: &Target,
    part: &mut Part,
) -> Result<Vec<Diagnostic>> {
    let _stage = tracing::info_span!("codegen").entered();
    let in_part = |error: crate::Error| crate::Error {
        diagnostic: Box::new(error.diagnostic.variant(&part.name)),
        ..error
    };
    if cfg!(debug_assertions) || target != &job.baseline {
        verify(module).map_err(in_part)?;
    }
    let guarded = check_features(job, module, target).map_err(in_part)?;
    let options = job.options;
    let assembly =
        wants(options, &[Emit::Asm, Emit::Html]).then(|| machine.emit(&module.clone(), FileType::Assembly));
    part.assembly =
        assembly.transpose().map_err(in_part)?.map(|bytes| String::from_utf8_lossy(&bytes).into());
    part.ir = wants(options, &[Emit::Ll, Emit::Html]).then(|| module.text());
    part.bitcode = wants(options, &[Emit::Bc, Emit::Merged]).then(|| module.bitcode());
    if !wants(options, &[Emit::Obj, Emit::Lib, Emit::Json, Emit::Html]) {
        return Ok(Vec::new());
    }
    let object = machine.emit(module, FileType::Object).map_err(in_part)?;
    audit::check(&job.platform, &part.name, target, part.object.insert(object), &guarded)?;
    Ok(Vec::new())
}

/// The object of the module that holds every part.
pub fn merged(job: &Job, module: &Module) -> Result<Part> {
    let object = job.machine()?.emit(module, FileType::Object)?;
    Ok(Part { object: Some(object), ..Part::default() })
}

pub fn verify(module: &Module) -> Result<()> {
    module
        .verify()
        .map_err(|why| Diagnostic::new(format!("llspec made invalid IR: {}", why.to_string_lossy())).bug())
}

/// Refuses an intrinsic that its function's target lacks, which LLVM would take as fatal. Returns the functions
/// whose features the user answers for.
fn check_features(job: &Job, module: &Module, target: &Target) -> Result<BTreeSet<String>> {
    let mut guarded = BTreeSet::new();
    for function in module.functions() {
        if function.is_intrinsic() {
            for call in function.users().into_iter().filter(|user| user.is_call()) {
                if let Some(feature) = intrinsics::missing_feature(
                    &job.platform,
                    &job.target_of(call.function()),
                    &function.name(),
                ) {
                    return Err(Diagnostic::new(format!("`{}` needs the feature `{feature}`", function.name()))
                        .function(&call.function().name())
                        .at(call.location())
                        .help("add the feature to the variant, or use the intrinsic only at lane counts that have it")
                        .refused());
                }
            }
        } else if !function.is_declaration()
            && (!target.covers(&job.target_of(function)) || has_assembly(function))
        {
            guarded.insert(function.name());
        }
    }
    let assembly = module.module_assembly();
    guarded.extend(assembly.split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c)).map(String::from));
    Ok(guarded)
}

fn has_assembly(function: Value) -> bool {
    function.instructions().into_iter().any(|instruction| instruction.operands().any(Value::is_inline_asm))
}
