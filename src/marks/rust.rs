//! The marks of `llspec-rt`, which reach the IR as comments in inline assembly.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `llspec.specialize` and the like | The mark of the function that it is in. |
//! | `llspec.index`, `llspec.index=NAME` | Its operand is an index, and it yields that operand. |
//! | `llspec.dispatch` | The function is an `f_dispatch`: it passes what `llspec.lanes` yields to `f`. |
//! | `llspec.call SYMBOL` | It stands for a call. Its first operand is the answer without llspec. |
//! | `llspec.runtime` | The function calls `NAME_variant` or `NAME_select`. |

use super::{INDEX, location};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Builder, ModuleExt, Place, Value};
use inkwell::module::Module;
use itertools::Itertools;

/// Part of a symbol that every function's mark has as an operand.
pub const MARKER: &str = "LLSPEC_MARKED_MODULE";

/// Turns the comments into attributes and calls.
pub fn normalize(module: &Module) -> Result<()> {
    for function in module.functions() {
        let mut dispatches = None;
        for (call, words) in comments(function) {
            let call = without_unwinding(call);
            match words.split_whitespace().collect_vec()[..] {
                ["llspec.lanes", ..] => dispatches = Some(call),
                ["llspec.call", symbol, ..] => call_symbol(module, call, symbol),
                [index, ..] if index.starts_with(INDEX) => mark_index(call, &index[INDEX.len()..])?,
                ["llspec.dispatch" | "llspec.runtime", ..] => release(call),
                [mark, ..] => {
                    function.add(Place::Function, mark);
                    release(call);
                }
                [] => {}
            }
        }
        dispatches.map_or(Ok(()), |lanes| call_dispatcher(module, lanes))?;
    }
    Ok(())
}

/// The mark that a function of a module as rustc wrote it has, without `llspec.`.
pub fn mark(function: Value) -> Option<String> {
    let marks = comments(function).into_iter().filter(|(call, _)| !call.ty().is_sized());
    marks.filter_map(|(_, words)| Some(words.split([' ', '.']).nth(1)?.into())).next()
}

/// Makes a marked function a plain one, which the optimizer may inline.
pub fn unmark(function: Value) {
    for (call, words) in comments(function) {
        if words.starts_with(INDEX) {
            call.replace(call.operand(0));
        } else if !call.ty().is_sized() {
            release(call);
        }
    }
}

fn comments(function: Value) -> Vec<(Value, String)> {
    let words = |call: Value| {
        let text = call.callee().assembly()?;
        let words = text.strip_prefix("/* ")?.strip_suffix(" */")?;
        words.starts_with("llspec.").then(|| words.into())
    };
    function.calls().into_iter().filter_map(|call| Some((call, words(call)?))).collect()
}

/// Inlined into a function with cleanups, a query becomes an invoke, which could not simply be erased.
fn without_unwinding(call: Value) -> Value {
    if call.is_plain_call() {
        return call;
    }
    let [next, cleanup] = call.block().successors()[..] else { return call };
    let builder = Builder::before(call);
    let plain = builder.call_as(call.called_type(), call.callee(), &call.arguments());
    builder.jump(next);
    cleanup.remove_predecessor(call.block());
    call.replace(plain);
    plain
}

/// Removes a function's mark, and the `noinline` that kept the mark in that function.
fn release(mark: Value) {
    let function = mark.function();
    let calls = function.users().into_iter().filter(|user| user.called_function() == Some(function));
    calls.chain([function]).for_each(|holder| holder.remove(Place::Function, "noinline"));
    mark.erase();
}

/// rustc drops and splits parameters, so only the operand tells which one is meant. If every caller passes
/// one constant, rustc has put that in its place, and no index is left.
fn mark_index(call: Value, suffix: &str) -> Result<()> {
    let (function, mut index) = (call.function(), call.operand(0));
    call.replace(index);
    while index.is_cast() {
        index = index.operand(0);
    }
    if let Some(position) = function.parameters().iter().position(|&parameter| parameter == index) {
        function.set(Place::Parameter(position), INDEX, suffix.trim_start_matches('='));
    } else if !index.is_constant() {
        let problem = Diagnostic::new("rustc has rewritten the index, which is no longer a parameter");
        return Err(problem.function(&function.name()).at(location(function)).bug());
    }
    Ok(())
}

fn call_symbol<'c>(module: &Module<'c>, comment: Value<'c>, symbol: &str) {
    let (ty, arguments) = (comment.ty(), &comment.arguments()[1..]);
    let result = if ty.is_pointer() { ty } else { ty.integer(32) };
    let signature = result.function(&arguments.iter().map(|argument| argument.ty()).collect_vec(), false);
    let callee = module.named(symbol).unwrap_or_else(|| module.new_function(symbol, signature));
    let builder = Builder::before(comment);
    let answer = builder.call_as(signature, callee, arguments);
    comment.replace(if ty.is_pointer() { answer } else { builder.resize(answer, ty, false) });
}

/// Turns `f(lanes, …)` into a call to the declaration `f_dispatch(…)`, which becomes the dispatcher.
fn call_dispatcher<'c>(module: &Module<'c>, lanes: Value<'c>) -> Result<()> {
    let wrapper = lanes.function();
    let Some((call, position)) = destination(lanes) else {
        let problem = Diagnostic::new("the lane count does not reach the marked function");
        return Err(problem.function(&wrapper.name()).at(location(wrapper)).bug());
    };
    let name = format!("{}_dispatch", call.callee().name());
    if wrapper.name() == name {
        // Under `no_mangle` the wrapper has the dispatcher's own symbol.
        wrapper.delete_body();
        return Ok(());
    }
    let kept = (0..call.argument_count()).filter(|&at| at != position).collect_vec();
    let arguments = kept.iter().map(|&at| call.operand(at)).collect_vec();
    let signature = call.ty().function(&arguments.iter().map(|argument| argument.ty()).collect_vec(), false);
    let dispatcher = module.named(&name).unwrap_or_else(|| module.new_function(&name, signature));
    dispatcher.set_convention(call.convention());
    let new = Builder::before(call).call_like(call, signature, dispatcher, &arguments);
    for (to, from) in [(new, call), (dispatcher, call.callee())] {
        to.copy_attributes(Place::Result, from, Place::Result);
        for (now, &before) in kept.iter().enumerate() {
            to.copy_attributes(Place::Parameter(now), from, Place::Parameter(before));
        }
    }
    new.remove(Place::Function, "noinline");
    call.replace(new);
    lanes.replace(lanes.operand(0));
    Ok(())
}

/// The call that a value is passed to, and where, through casts and an unoptimized build's variables.
fn destination(value: Value) -> Option<(Value, usize)> {
    value.users().into_iter().find_map(|user| {
        if user.is_store() && user.operand(0) == value {
            user.pointer().users().into_iter().filter(|load| load.is_load()).find_map(destination)
        } else if user.is_cast() {
            destination(user)
        } else {
            user.called_function().filter(|callee| !callee.is_intrinsic())?;
            Some((user, user.arguments().iter().position(|&argument| argument == value)?))
        }
    })
}
