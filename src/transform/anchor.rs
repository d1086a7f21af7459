//! Keeps code that has its meaning only in the input's own object out of the variants.
//!
//! Such a function is left to the base, and its clones call it there.

use super::{call, share};
use crate::diagnostic::Diagnostic;
use crate::input::assembly::Assembly;
use crate::llvm::{Builder, ModuleExt, Place, Value};
use crate::marks;
use crate::options::Mark;
use inkwell::module::Module;
use std::collections::HashSet;

/// The attribute that stops a function from being cloned, or copied to be inlined.
const ANCHORED: &str = "noduplicate";

pub fn is_anchored(function: Value) -> bool {
    function.has(Place::Function, ANCHORED)
}

/// Returns a warning for each marked function that stays behind.
pub fn run(module: &Module) -> Vec<Diagnostic> {
    let file = Assembly::parse(&module.module_assembly());
    file.locals(module).for_each(Value::keep_symbol);
    let bodies = module.functions().into_iter().filter(|function| !function.is_declaration());
    let mut pending: Vec<_> = bodies.filter_map(|f| Some((f, reason(module, &file, f)?))).collect();
    let (mut seen, mut warnings) = (HashSet::new(), Vec::new());
    while let Some((function, reason)) = pending.pop() {
        if !seen.insert(function) {
            continue;
        }
        if marks::mark(function).is_some_and(|mark| mark != Mark::Eval) {
            warnings.push(
                Diagnostic::new(format!("the function is compiled only for the baseline, because {reason}"))
                    .function(&function.name())
                    .at(marks::location(function))
                    .help("move that part to a function with no mark"),
            );
            split(module, function);
            continue;
        }
        function.add(Place::Function, ANCHORED);
        if function.has(Place::Function, "alwaysinline") {
            let calls = function.users().into_iter().filter(|user| user.is_call());
            pending.extend(calls.map(|call| (call.function(), reason.clone())));
        }
    }
    warnings
}

fn reason(module: &Module, file: &Assembly, function: Value) -> Option<String> {
    let (own, globals) = (Assembly::within(&[function]), function.references());
    let locals: Vec<_> = own.locals(module).collect();
    locals.iter().for_each(|local| local.keep_symbol());
    let is_private = |name: &&String| file.keeps_private(name);
    let declared = globals.iter().filter(|global| global.is_declaration()).map(|global| global.name());
    let declared: Vec<_> = declared.collect();
    // Another object would take two names for two variables.
    let second_name =
        globals.iter().find(|g| g.is_alias() && g.is_replaceable() && !g.value_type().is_function());
    let has_avx =
        function.attribute(Place::Function, "target-features").is_some_and(|list| list.contains("+avx"));

    if function.has(Place::Function, "naked") {
        Some("it is naked".into())
    } else if let Some(local) = locals.first() {
        Some(format!("its assembly names the static `{}`", local.name()))
    } else if let Some(label) = own.labels().next() {
        Some(format!("its assembly defines `{label}`, which may exist only once"))
    } else if let Some(name) = own.words().chain(&declared).find(is_private) {
        Some(format!("it uses `{name}`, which is local to the file's assembly"))
    } else if let Some(mnemonic) =
        own.mnemonic(&["vzeroupper", "vzeroall", "call", "callq"]).filter(|_| !has_avx)
    {
        Some(format!("`{mnemonic}` in its assembly may change registers that only a variant uses"))
    } else {
        second_name.map(|alias| format!("it uses `{}`, which may be another variable's alias", alias.name()))
    }
}

/// Moves the body to a new function with no mark, and calls that.
fn split<'c>(module: &Module<'c>, function: Value<'c>) {
    let body = module.new_function(&format!("{}.baseline", function.name()), function.value_type());
    body.copy_function_properties(function);
    function.move_body(body);
    function.parameters().into_iter().zip(body.parameters()).for_each(|(old, new)| old.replace_uses(new));
    share::make_local(body);
    marks::strip(body);
    super::inline::forbid(body);
    body.add(Place::Function, ANCHORED);
    ["naked", "presplitcoroutine"].iter().for_each(|name| function.remove(Place::Function, name));
    call::pass_on(&Builder::at_end(function.add_block("")), body, &function.parameters(), true);
}
