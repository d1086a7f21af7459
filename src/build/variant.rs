//! The pipeline for one variant, in a context of its own.

use crate::diagnostic::{Diagnostic, Result};
use crate::emit::code;
use crate::job::{Job, allow_optimization};
use crate::lanes;
use crate::llvm::{Machine, ModuleExt, Place, Value};
use crate::marks;
use crate::options::{Emit, Mark, Stage};
use crate::output::Part;
use crate::plan::{Plan, Role, VariantPlan};
use crate::transform::{bridge, export, inline, instantiate, rounding, share::Shared, supports};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use tracing::info_span;

/// How many calls deep a lane loop's callees are inlined.
const INLINE_ROUNDS: usize = 4;

pub fn build(
    job: &Job,
    plan: &Plan,
    position: usize,
    shared: &Shared,
    exports: &export::Exports,
) -> Result<(Part, Vec<Diagnostic>)> {
    let planned = &plan.variants[position];
    let variant = &planned.variant;
    let _variant = info_span!("variant", variant = variant.name).entered();
    let (context, machine) = (Context::create(), job.machine()?);
    let module = Module::from_bitcode(&context, &shared.bitcode);
    let mut part = Part { name: variant.name.clone(), ..Part::default() };
    let mut warnings = Vec::new();
    let mut stages = Vec::new();
    let mut finished = |stage| {
        stages.extend(job.options.print_after.contains(&stage).then(|| (stage, module.text())));
        if cfg!(debug_assertions) { code::verify(&module) } else { Ok(()) }
    };

    let stage = info_span!("instantiate").entered();
    let originals = bodies(&module);
    originals.iter().for_each(|&function| pin_meaning(job, &module, function));
    let clones = instantiate::run(job, &module, plan, planned)?;
    export::run(job, &module, (plan, position), &clones, exports, &shared.suffix)?;
    originals.into_iter().for_each(|function| retire(job, plan, function));
    shared.refer(&module);
    supports::fold(job, &module, &variant.target, &bodies(&module));
    warnings.extend(lanes::settle(&machine, &module, planned, &clones, |f| job.is_evaluated(f)));
    if variant.inline_kept {
        machine.run(&module, "function(sroa)");
        inline::release_kept(job, planned, &clones);
    }
    finished(Stage::Instantiate)?;
    drop(stage);

    let stage = info_span!("inline").entered();
    inline_all(job, &machine, &module);
    finished(Stage::Inline)?;
    drop(stage);

    let stage = info_span!("vectorize").entered();
    lanes::apart::run(&module);
    let holders = lanes::holders(&module);
    lanes::reveal(&module);
    for function in bodies(&module) {
        let evaluates = job.evaluates && !job.is_evaluated(function);
        let mut callees =
            evaluates.then(|| function.calls()).into_iter().flatten().filter_map(Value::called_function);
        if function.linkage() != Linkage::AvailableExternally {
            if holders.contains(&function) || evaluates {
                job.fold(&machine, &module, function, Some(variant))?;
            }
        } else if callees.any(|callee| job.is_evaluated(callee)) {
            // The optimizer may yet copy this generic code into the variant.
            job.fold(&machine, &module, function, None)?;
        }
    }
    let vectorize = |&function| lanes::vectorize(job, &machine, &module, variant.target.width, function);
    part.loops = holders.iter().flat_map(vectorize).collect();
    lanes::registers::run(&module, &variant.target, holders);
    warnings.extend(lanes::warnings(plan, planned, &part.loops));
    finished(Stage::Vectorize)?;
    drop(stage);

    let stage = info_span!("optimize").entered();
    module.functions().into_iter().for_each(marks::strip);
    lanes::x86::tuning::adjust(&module);
    bodies(&module).into_iter().for_each(|function| label(job, function));
    let unfinished = job.options.emits(Emit::Unfinished);
    // With no index to fold, the compiler's own pipeline does as well, and at the user's level.
    if !unfinished || job.evaluates || planned.instances.iter().any(|instance| !instance.values.is_empty()) {
        lanes::x86::optimize(&machine, &module, &variant.target);
    }
    bridge::run(&module);
    warnings.extend(job.registry.unresolved(&module));
    warnings.extend(not_inlined(&module, planned));
    finished(Stage::Optimize)?;
    drop(stage);

    part.stages = stages;
    code::part(job, &machine, &module, &variant.target, &mut part)?;
    if unfinished {
        part.bitcode = Some(module.bitcode());
    }
    Ok((part, warnings))
}

/// Inlines the `inline` functions, and whatever lane loops call, and notes those loops.
fn inline_all(job: &Job, machine: &Machine, module: &Module) {
    if lanes::holders(module).is_empty() && !job.evaluates {
        return machine.run(module, "globaldce,always-inline");
    }
    for _ in 0..INLINE_ROUNDS {
        machine.run(module, lanes::INLINE);
        let is_inlinable =
            |call: &Value| call.callee().is_defined_function() && !call.call_has(Place::Function, "noinline");
        let calls: Vec<Value> = lanes::note(module).into_iter().filter(is_inlinable).collect();
        if calls.is_empty() {
            break;
        }
        calls.into_iter().for_each(|call| inline::force(job, call));
    }
}

fn bodies<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    module.functions().into_iter().filter(|function| !function.is_declaration()).collect()
}

/// Tells the hook in clang which code to guard.
fn label(job: &Job, function: Value) {
    let level = if job.baseline.covers(&job.target_of(function)) { "baseline" } else { "above" };
    function.set(Place::Function, "variant", level);
}

/// Writes down what a function owes to its target, before its code can move to another.
fn pin_meaning<'c>(job: &Job, module: &Module<'c>, function: Value<'c>) {
    if job.unoptimized {
        allow_optimization(function);
    }
    function.freeze_masked_loads();
    rounding::pin(job, function);
    function.calls().into_iter().for_each(|call| bridge::record(job, module, call, function));
}

/// Once it has been cloned, an original is of use only to inline or to evaluate.
fn retire(job: &Job, plan: &Plan, function: Value) {
    match marks::mark(function) {
        _ if plan.functions.get(&function.name()).is_some_and(|f| f.replaceable) => function.delete_body(),
        Some(Mark::Inline) => inline::force_calls_to(job, function),
        Some(Mark::Specialize | Mark::Multiversion) if !function.is_local() && !job.evaluates => {
            function.delete_body()
        }
        mark if mark.is_some() || job.is_evaluated(function) => inline::forbid(function),
        _ => {}
    }
}

fn not_inlined(module: &Module, planned: &VariantPlan) -> Vec<Diagnostic> {
    let left = planned
        .instances
        .iter()
        .filter(|i| i.role == Role::Inlined)
        .filter_map(|i| Some((i, module.named(&i.symbol)?)));
    let warning = |(instance, clone): (&crate::plan::Instance, Value)| {
        let is_recursive = !clone.has(Place::Function, "norecurse");
        let reason =
            if is_recursive { "it may be recursive" } else { "it is variadic, or has its own target" };
        Diagnostic::new(format!("an `inline` function stays a call, because {reason}"))
            .function(&instance.function)
            .at(clone.location())
            .help("mark it `llspec.specialize`")
    };
    left.map(warning).collect()
}
