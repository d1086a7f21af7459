//! Keeps each call's convention for wide vectors, which on x86-64 depends on the caller's features.
//!
//! Before anything is cloned or inlined, each such call records its caller's target. If it ends up in a function
//! with another, it moves into a function with the recorded one, and the vectors get there through memory.

use super::{call, share};
use crate::job::Job;
use crate::llvm::{Builder, Layout, ModuleExt, Place, Type, Value};
use crate::target::Arch;
use inkwell::module::Module;
use itertools::Itertools;

const RECORD: &str = "llspec.convention";
/// The attributes that decide how vectors are passed.
const DECIDING: [&str; 4] =
    ["target-cpu", "target-features", "min-legal-vector-width", "prefer-vector-width"];

/// Whether features can change how a value of this type is passed.
pub fn is_wide(layout: Layout, ty: Type) -> bool {
    match ty.is_vector() {
        true => layout.bits(ty) > 128 || layout.bits(ty.element()) == 1,
        false => ty.members().into_iter().any(|member| is_wide(layout, member)),
    }
}

/// Whether features can change how a function with this signature is called.
pub fn matters(job: &Job, module: &Module, signature: Type) -> bool {
    job.platform.arch == Arch::X86_64 && is_wide(Layout::of(module), signature)
}

fn convention(function: Value) -> String {
    DECIDING.map(|name| function.attribute(Place::Function, name).unwrap_or_default()).join(" ")
}

/// Makes a call pass vectors as it would from within `model`.
pub fn record<'c>(job: &Job, module: &Module, call: Value<'c>, model: Value<'c>) {
    let types = call.arguments().into_iter().map(Value::ty).collect_vec();
    if call.intrinsic().is_none()
        && !call.callee().is_inline_asm()
        && matters(job, module, call.ty().function(&types, false))
    {
        call.set(Place::Function, RECORD, &convention(model));
    }
}

/// For a call whose callee has the caller's target.
pub fn exempt(call: Value) {
    call.remove(Place::Function, RECORD);
}

/// Bridges the calls that optimization has left.
pub fn run(module: &Module) {
    for call in module.functions().into_iter().flat_map(Value::calls) {
        if let Some(recorded) = call.attribute(Place::Function, RECORD) {
            exempt(call);
            if recorded != convention(call.function()) {
                bridge(module, call, &recorded);
            }
        }
    }
}

/// Moves a call into a function with the [`DECIDING`] attributes that `recorded` lists.
pub fn bridge<'c>(module: &Module<'c>, call: Value<'c>, recorded: &str) {
    let (layout, result) = (Layout::of(module), call.ty());
    let slot = |ty| Builder::at_entry(call.function()).alloca(ty);
    let outer = Builder::before(call);
    let spill = |value: Value<'c>| {
        let slot = slot(value.ty());
        outer.store(value, slot, slot.alignment());
        slot
    };
    let inputs = call.arguments().into_iter().chain([call.callee()]).collect_vec();
    let output = (!result.is_void()).then(|| slot(result));
    let passed = inputs.iter().map(|&input| match () {
        // The thunk names constants itself, and an intrinsic has no address to pass.
        () if input.is_constant() => input.ty().pointer().zero(),
        () if is_wide(layout, input.ty()) => spill(input),
        () => input,
    });
    let passed = passed.chain(output).collect_vec();

    let signature = result.void().function(&passed.iter().map(|value| value.ty()).collect_vec(), false);
    let thunk = module.new_function(&format!("{}.bridge", call.function().name()), signature);
    share::make_local(thunk);
    thunk.add(Place::Function, "noinline");
    thunk.set_number(Place::Function, "uwtable", 2);
    for (name, value) in DECIDING.iter().zip(recorded.split(' ')).filter(|(_, value)| !value.is_empty()) {
        thunk.set(Place::Function, name, value);
    }
    let inner = Builder::at_end(thunk.add_block(""));
    let reload = |(input, parameter): (&Value<'c>, Value<'c>)| match () {
        () if input.is_constant() => *input,
        () if is_wide(layout, input.ty()) => inner.load(input.ty(), parameter, 1),
        () => parameter,
    };
    let mut arguments = inputs.iter().zip(thunk.parameters()).map(reload).collect_vec();
    let callee = arguments.pop().expect("the callee");
    let real = inner.call_as(call.called_type(), callee, &arguments);
    real.set_convention(call.convention());
    real.add(Place::Function, "noinline");
    call::copy_passing(real, call, (0..arguments.len()).map(Some));
    if output.is_some() {
        inner.store(real, *thunk.parameters().last().expect("the output"), 1);
    }
    inner.ret(None);

    let new = outer.call_like(call, signature, thunk, &passed);
    new.set_convention(thunk.convention());
    call::retract_promises(new);
    match output {
        Some(output) => call.replace(call::after(call, new).load(result, output, output.alignment())),
        None => call.erase(),
    }
}
