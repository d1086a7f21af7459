//! The pipeline for the base: the input itself, with its dispatchers.

use crate::diagnostic::{Diagnostic, Result};
use crate::emit::code;
use crate::job::{Job, allow_optimization};
use crate::llvm::{ModuleExt, Place, Value};
use crate::marks;
use crate::options::{Emit, Mark};
use crate::output::Part;
use crate::plan::{Plan, Role};
use crate::transform::{dispatcher, inline, rounding, share::Shared};
use inkwell::module::{Linkage, Module};
use inkwell::values::UnnamedAddress;
use itertools::Itertools;
use tracing::info_span;

pub const NAME: &str = "base";

pub fn build(job: &Job, module: &Module, plan: &Plan, shared: &Shared) -> Result<(Part, Vec<Diagnostic>)> {
    let _variant = info_span!("variant", variant = NAME).entered();
    let machine = job.machine()?;
    let functions = module.functions();
    let is_optimized = is_optimized(module, &functions);

    let stage = info_span!("dispatch").entered();
    let evaluated = functions.iter().filter(|&&function| job.evaluates && job.is_evaluated(function));
    let calls = evaluated.flat_map(|function| function.users()).filter(|user| user.is_call());
    for caller in
        calls.map(Value::function).unique().filter(|&caller| !job.is_evaluated(caller)).collect_vec()
    {
        allow_optimization(caller);
        job.fold(&machine, module, caller, None)?;
    }
    let unfinished = job.options.emits(Emit::Unfinished);
    if !(unfinished && plan.entries.is_empty()) {
        dispatcher::run(job, module, plan, &shared.suffix)?;
    }
    // The generic code calls a hole too, but the program need not have it.
    let overridden = plan
        .variants
        .iter()
        .flat_map(|part| &part.instances)
        .filter(|i| matches!(i.role, Role::Overridden(_)));
    for hole in
        overridden.filter_map(|instance| module.named(&instance.function)).filter(|f| f.is_declaration())
    {
        hole.set_linkage(Linkage::ExternalWeak);
        hole.set_dso_local(false);
    }
    for function in module.functions().into_iter().filter(|&function| marks::mark(function).is_some()) {
        allow_optimization(function);
        if marks::mark(function) == Some(Mark::Inline)
            && !function.is_declaration()
            && !function.is_replaceable()
        {
            inline::force_calls_to(job, function);
        }
    }
    module.functions().into_iter().for_each(marks::strip);
    shared.expose(module);
    drop(stage);

    let mut part = Part { name: NAME.into(), ..Part::default() };
    if unfinished {
        // The compiler may yet inline any of this into a variant.
        module.functions().into_iter().filter(|f| !f.is_declaration()).for_each(|f| rounding::pin(job, f));
        return Ok((Part { bitcode: Some(module.bitcode()), ..part }, Vec::new()));
    }
    info_span!("optimize").in_scope(|| match is_optimized {
        true => machine.run(module, "always-inline,globaldce"),
        false => machine.optimize(module, false),
    });
    let warnings = job.registry.unresolved(module);
    code::part(job, &machine, module, &plan.baseline, &mut part)?;
    Ok((part, warnings))
}

/// Whether LLVM's whole pipeline has run already, which leaves this mark on each function that is only called.
fn is_optimized(module: &Module, functions: &[Value]) -> bool {
    let is_telling =
        |f: &&Value| f.linkage() == Linkage::External && !f.is_declaration() && !f.is_address_taken();
    let marks =
        functions.iter().filter(is_telling).map(|f| (f.unnamed_address(), f.has(Place::Function, "optnone")));
    let marks = marks.collect_vec();
    module.flag("EnableSplitLTOUnit").is_none()
        && marks.iter().any(|&(address, _)| address == UnnamedAddress::Local)
        && marks.iter().all(|&(address, optnone)| address != UnnamedAddress::None || optnone)
}
