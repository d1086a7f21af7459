//! Makes a variant's clones: first all of them, then the calls between them.
//!
//! A lane count goes in as an opaque marker, so that lane loops can be told from others after inlining.

use super::{bridge, call, labels, share};
use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::lanes::marker;
use crate::llvm::{Builder, Layout, ModuleExt, Op, Place, Tail, Type, Value, statics};
use crate::marks;
use crate::plan::{Callee, IndexKind, Instance, Plan, Role, VariantPlan, probe};
use crate::target::{Format, Variant};
use inkwell::IntPredicate;
use inkwell::module::Module;
use itertools::Itertools;

/// LLVM turns loops into calls to these, except in a function of that name. A clone has another name.
const SYNTHESIZED: [&str; 6] = ["memcpy", "memmove", "memset", "strlen", "wcslen", "calloc"];

/// Returns the function for each instance.
pub fn run<'c>(job: &Job, module: &Module<'c>, plan: &Plan, part: &VariantPlan) -> Result<Vec<Value<'c>>> {
    let make = |instance: &Instance| match &instance.role {
        Role::Overridden(symbol) => {
            Ok((replacement(job, module, plan, &part.variant, instance, symbol)?, Vec::new()))
        }
        _ => Ok(clone(module, plan, part, instance)),
    };
    let (clones, sites): (Vec<Value>, Vec<Vec<Value>>) =
        part.instances.iter().map(make).collect::<Result<_>>()?;
    for ((instance, &clone), sites) in part.instances.iter().zip(&clones).zip(&sites) {
        if matches!(instance.role, Role::Overridden(_)) {
            continue;
        }
        connect(job, plan, part, &clones, instance, sites);
        keep_tail_calls(job, &part.variant.name, instance, clone)?;
        for &refined in &instance.refinements {
            refine(module, plan, (instance, clone), (&part.instances[refined], clones[refined]));
        }
        marks::strip(clone);
    }
    let originals = part.instances.iter().map(|instance| original(module, instance));
    statics::describe(
        module,
        &originals.zip(clones.iter().copied()).filter(|(_, clone)| clone.has_debug_info()).collect_vec(),
    );
    super::indirect::run(job, module, part, &clones, &sites);
    Ok(clones)
}

pub fn original<'c>(module: &Module<'c>, instance: &Instance) -> Value<'c> {
    module.named(&instance.function).expect("a function of the plan")
}

/// The positions of the parameters that an instance still has, out of `count`.
pub fn kept(plan: &Plan, instance: &Instance, count: usize) -> Vec<usize> {
    let indexes = plan.functions[&instance.function].indexes.iter().zip(&instance.values);
    let fixed = indexes.filter(|(_, value)| value.is_some()).map(|(index, _)| index.position).collect_vec();
    (0..count).filter(|position| !fixed.contains(position)).collect()
}

/// Returns the clone, and its copy of each of the original's calls.
fn clone<'c>(
    module: &Module<'c>,
    plan: &Plan,
    part: &VariantPlan,
    instance: &Instance,
) -> (Value<'c>, Vec<Value<'c>>) {
    let (original, indexes) = (original(module, instance), &plan.functions[&instance.function].indexes);
    let mut arguments = probe::arguments(module, original, indexes, &instance.values);
    let mut markers = Vec::new();
    for index in indexes.iter().filter(|index| index.kind == IndexKind::Lanes) {
        arguments[index.position] = arguments[index.position].map(|count| marker::new(module, count));
        markers.extend(arguments[index.position]);
    }
    let clone = original.clone_function(&arguments);
    labels::copy_tables(module, original, clone);
    let sites = probe::calls(clone);
    let builder = Builder::at_entry(clone);
    for marker in markers {
        builder.insert(marker);
    }
    share::make_local(clone);
    call::take_name(module, clone, &instance.symbol);
    if arguments.iter().any(Option::is_some) {
        clone.remove(Place::Function, "allocsize");
    }
    if SYNTHESIZED.contains(&instance.function.as_str()) {
        clone.add(Place::Function, &format!("no-builtin-{}", instance.function));
    }

    let target = &part.variant.target;
    let own = original.attribute(Place::Function, "target-features").unwrap_or_default();
    // With a smallest legal width, LLVM splits 512-bit vectors in two.
    ["min-legal-vector-width", "tune-cpu"].iter().for_each(|name| clone.remove(Place::Function, name));
    target.attributes(&own).iter().for_each(|(name, value)| clone.set(Place::Function, name, value));
    if target.width < target.vector_bits() && !has_wide_vectors(module, original) {
        clone.set(Place::Function, "min-legal-vector-width", "0");
    }
    match instance.role {
        Role::Kept => keep_calls(clone),
        Role::Inlined => clone.remove(Place::Function, "noinline"),
        _ => {}
    }
    (clone, sites)
}

/// Such vectors may be arguments, or those of intrinsics, and so must not be split.
fn has_wide_vectors(module: &Module, function: Value) -> bool {
    let values = function
        .instructions()
        .into_iter()
        .flat_map(|i| i.operands().chain([i]))
        .chain(function.parameters());
    values.map(Value::ty).unique().any(|ty| bridge::is_wide(Layout::of(module), ty))
}

/// Stops the optimizer from inlining calls to a function, and from dropping those whose result it knows.
fn keep_calls(function: Value) {
    ["alwaysinline", "memory", "speculatable"].iter().for_each(|name| function.remove(Place::Function, name));
    function.add(Place::Function, "noinline");
    Builder::at_entry(function).intrinsic("llvm.sideeffect", &[], &[]);
}

/// The function that an override names, checked or declared.
fn replacement<'c>(
    job: &Job,
    module: &Module<'c>,
    plan: &Plan,
    variant: &Variant,
    instance: &Instance,
    symbol: &str,
) -> Result<Value<'c>> {
    let original = original(module, instance);
    let kept = kept(plan, instance, original.parameters().len());
    let existing = module.named(symbol);
    let expected = call::declare_like(module, symbol, original, &call::parameters_at(original, &kept));
    let refuse = |message: String, help: &str| {
        Err(Diagnostic::new(message)
            .function(&instance.function)
            .at(marks::location(original))
            .help(help)
            .refused())
    };
    if super::signature::of(job, module, original, &kept)?.iter().any(|passed| passed.is_split()) {
        return refuse(
            format!("without the index, C passes a struct to `{symbol}` differently"),
            "pass the struct by pointer",
        );
    }
    let Some(existing) = existing else { return Ok(expected) };
    let in_memory =
        |f: Value<'c>| (0..f.parameters().len()).map(move |i| f.has(Place::Parameter(i), "byval"));
    if !existing.is_function() || existing.value_type() != expected.value_type() {
        let (found, wanted) = (existing.value_type(), expected.value_type());
        let message =
            format!("the override `{symbol}` has the type `{found:?}`, where `{wanted:?}` is needed");
        return refuse(message, "give it the function's parameters, without the lane count");
    }
    if !in_memory(existing).eq(in_memory(expected)) {
        let message = format!("the override `{symbol}` differs in which structs it takes by value");
        return refuse(message, "give it the function's parameters, without the lane count");
    }
    // Nothing stands between the dispatcher's check and this call.
    if let Some(feature) = job.target_of(existing).features.difference(&variant.target.features).next() {
        let message =
            format!("the override `{symbol}` needs `{feature}`, which the variant {} lacks", variant.name);
        return refuse(message, "override it in a variant that has the features of its `target` attribute");
    }
    expected.erase_global();
    Ok(existing)
}

/// Points a clone's calls at the instances that the plan names.
fn connect<'c>(
    job: &Job,
    plan: &Plan,
    part: &VariantPlan,
    clones: &[Value<'c>],
    instance: &Instance,
    sites: &[Value<'c>],
) {
    for planned in &instance.calls {
        let Callee::Instance(position) = planned.callee else { continue };
        let (target, old) = (&part.instances[position], sites[planned.site]);
        let named = old.called_type().parameters().len();
        let kept = kept(plan, target, named);
        // `va_arg` would look for a struct in the registers that the index has freed.
        if kept.len() < named && (named..old.argument_count()).any(|i| old.has(Place::Parameter(i), "byval"))
        {
            continue;
        }
        let new = call::redirect(old, clones[position], &kept);
        if matches!(target.role, Role::Overridden(_)) {
            continue;
        }
        bridge::exempt(new);
        match target.role {
            Role::Kept => new.remove(Place::Function, "memory"),
            Role::Inlined => super::inline::force(job, new),
            _ => {}
        }
    }
}

/// `musttail` needs the caller's signature, which dropping an index may have changed. A plain tail call is
/// still a jump if its arguments are all in registers.
fn keep_tail_calls(job: &Job, variant: &str, instance: &Instance, clone: Value) -> Result<()> {
    let registers = if job.platform.format == Format::Coff { 4 } else { 6 };
    let in_memory = |f: Value| (0..registers).filter(|&i| f.has(Place::Parameter(i), "byval")).collect_vec();
    for call in clone.calls().into_iter().filter(|call| call.is_must_tail()) {
        let (signature, structs) = (call.called_type(), in_memory(call));
        if signature == clone.value_type() && structs == in_memory(clone) {
            continue;
        }
        let is_small = |ty: &&Type| ty.is_scalar() && !(ty.is_integer() && ty.width() > 64);
        let small = signature.parameters().iter().filter(is_small).take(registers).count();
        if signature.is_variadic() || !structs.is_empty() || small < call.argument_count() {
            return Err(Diagnostic::new(
                "a `musttail` call would no longer match its caller, once the index is dropped",
            )
            .function(&instance.function)
            .at(call.location())
            .help("pass the index on to a marked function, or remove the index mark")
            .variant(variant)
            .refused());
        }
        call.set_tail_kind(Tail::LLVMTailCallKindTail);
    }
    Ok(())
}

/// Makes a clone go on to a refined one when its arguments have that one's values.
fn refine<'c>(
    module: &Module<'c>,
    plan: &Plan,
    (root, clone): (&Instance, Value<'c>),
    (refined, callee): (&Instance, Value<'c>),
) {
    let original = original(module, root);
    let values = probe::arguments(module, original, &plan.functions[&root.function].indexes, &refined.values);
    let (mut tests, mut arguments) = (Vec::new(), Vec::new());
    for (position, parameter) in kept(plan, root, values.len()).into_iter().zip(clone.parameters()) {
        match values[position] {
            Some(value) => tests.push((parameter, value)),
            None => arguments.push(parameter),
        }
    }
    let body = clone.first_block().expect("a body");
    let (test, matched) = (clone.add_block("index"), clone.add_block("refined"));
    test.move_before(body);
    let builder = Builder::at_end(test);
    let tests = tests.into_iter().map(|(parameter, value)| builder.icmp(IntPredicate::EQ, parameter, value));
    let all = tests.reduce(|a, b| builder.binary(Op::And, a, b)).expect("a refinement fixes a value");
    let branch = builder.branch(all, matched, body);
    // Only in the entry block does an alloca have a fixed place in the frame.
    let fixed = body.instructions().into_iter().filter(|i| i.is_alloca() && i.operand(0).is_constant());
    fixed.for_each(|alloca| alloca.move_before(branch));
    call::pass_on(&Builder::at_end(matched), callee, &arguments, true);
}
