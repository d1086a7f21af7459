//! Calls and functions that pass arguments on exactly as they came.

use crate::llvm::{Builder, ModuleExt, Place, Tail, Type, Value};
use inkwell::module::Module;

/// What a function promises about its body, which a body that dispatches or forwards may not keep.
const PROMISES: [&str; 11] = [
    "memory",
    "nosync",
    "norecurse",
    "nocallback",
    "speculatable",
    "alwaysinline",
    "optnone",
    "noinline",
    "presplitcoroutine",
    "allocsize",
    "allockind",
];

/// Makes a call go to another function, which takes only the arguments at the `kept` positions.
pub fn redirect<'c>(call: Value<'c>, callee: Value<'c>, kept: &[usize]) -> Value<'c> {
    let arguments = call.arguments();
    let extra = call.called_type().parameters().len()..arguments.len();
    let positions: Vec<usize> = kept.iter().copied().chain(extra).collect();
    if positions.len() == arguments.len() {
        call.set_callee(callee);
        call.set_convention(callee.convention());
        return call;
    }
    let passed: Vec<Value> = positions.iter().map(|&position| arguments[position]).collect();
    let new = Builder::before(call).call_like(call, callee.value_type(), callee, &passed);
    new.set_convention(callee.convention());
    new.remove(Place::Function, "allocsize");
    copy_passing(new, call, positions.iter().copied().map(Some));
    if call.is_plain_call() {
        new.set_tail_kind(call.tail_kind());
    }
    let name = call.name();
    call.replace(new);
    new.set_name(&name);
    new
}

/// Copies the attributes of the result, and for each parameter those at the given position.
pub fn copy_passing<'c>(to: Value<'c>, from: Value<'c>, positions: impl IntoIterator<Item = Option<usize>>) {
    to.copy_attributes(Place::Result, from, Place::Result);
    for (new, old) in positions.into_iter().enumerate() {
        if let Some(old) = old {
            to.copy_attributes(Place::Parameter(new), from, Place::Parameter(old));
        }
    }
}

/// Calls a function with its own attributes, and returns its result.
pub fn pass_on<'c>(
    builder: &Builder<'c>,
    callee: Value<'c>,
    arguments: &[Value<'c>],
    tail: bool,
) -> Value<'c> {
    let call = builder.call(callee, arguments);
    copy_passing(call, callee, (0..arguments.len()).map(Some));
    // Only `musttail` forwards unnamed arguments.
    match (callee.value_type().is_variadic(), tail) {
        (true, _) => call.set_tail_kind(Tail::LLVMTailCallKindMustTail),
        (false, true) => call.set_tail_kind(Tail::LLVMTailCallKindTail),
        (false, false) => {}
    }
    builder.ret(Some(call));
    call
}

/// Declares a function with the target, convention and result of `model`. Each parameter has a type, and may
/// have the attributes of one of the model's.
pub fn declare_like<'c>(
    module: &Module<'c>,
    name: &str,
    model: Value<'c>,
    parameters: &[(Type<'c>, Option<usize>)],
) -> Value<'c> {
    let types: Vec<Type> = parameters.iter().map(|&(ty, _)| ty).collect();
    let signature = model.value_type();
    let function = module.new_function(name, signature.result().function(&types, signature.is_variadic()));
    function.set_convention(model.convention());
    function.copy_attributes(Place::Function, model, Place::Function);
    copy_passing(function, model, parameters.iter().map(|&(_, position)| position));
    let names = model.parameters();
    for (parameter, &(_, position)) in function.parameters().into_iter().zip(parameters) {
        parameter.set_name(&position.map(|position| names[position].name()).unwrap_or_default());
    }
    retract_promises(function);
    crate::marks::strip(function);
    function
}

/// The parameters of a function at these positions, for [`declare_like`].
pub fn parameters_at<'c>(function: Value<'c>, positions: &[usize]) -> Vec<(Type<'c>, Option<usize>)> {
    let types = function.value_type().parameters();
    positions.iter().map(|&position| (types[position], Some(position))).collect()
}

pub fn retract_promises(function: Value) {
    PROMISES.iter().for_each(|name| function.remove(Place::Function, name));
}

/// Gives a function a name that the input may have declared, so that the input's calls reach it.
pub fn take_name<'c>(module: &Module<'c>, function: Value<'c>, name: &str) {
    if let Some(declared) = module.named(name).filter(|&other| other != function && other.is_declaration()) {
        declared.replace_uses(function);
        declared.erase_global();
    }
    function.set_name(name);
}

/// A place for what follows `new`, which is about to replace `old`. After an invoke, that is a new block.
pub fn after<'c>(old: Value<'c>, new: Value<'c>) -> Builder<'c> {
    if old.is_plain_call() {
        return Builder::before(old);
    }
    let (from, next) = (old.block(), old.block().successors()[0]);
    let between = old.function().add_block("");
    new.map_operands(|operand| (operand == next.as_value()).then(|| between.as_value()));
    next.rename_predecessor(from, between);
    Builder::before(Builder::at_end(between).jump(next))
}
