//! `--emit higher`: IR in which each `specialize` callee is a parameter.
//!
//! The body of `core(lanes, x)` moves to `core_higher(lanes, double_round, x)`, and `core` becomes a call to
//! that with the input's own `double_round`. So the module means what it did, and the new parameters, which
//! are indexes, fold away again when it is specialized.

use crate::llvm::{Builder, ModuleExt, Place, Value};
use crate::marks::{INDEX, requested};
use crate::options::Mark;
use crate::plan::{Function, Plan};
use indexmap::IndexMap;
use inkwell::module::{Linkage, Module};

/// The higher-order form of one function.
struct Higher<'c> {
    function: Value<'c>,
    /// Where the new parameters start.
    split: usize,
    /// What they stand for.
    callees: Vec<Value<'c>>,
}

pub fn higher(module: &Module, plan: &Plan) -> String {
    let module = module.clone();
    let forms: IndexMap<Value, Higher> = (plan.functions.iter())
        .filter_map(|(name, facts)| {
            let old = module.named(name).filter(|&old| has_form(old, facts))?;
            Some((old, lift(&module, old, facts)))
        })
        .collect();
    for form in forms.values() {
        let parameters = &form.function.parameters()[form.split..];
        let passed = |callee| form.callees.iter().position(|&own| own == callee).map(|at| parameters[at]);
        for call in form.function.calls() {
            let Some(callee) = call.called_function().filter(|f| f.value_type() == call.called_type()) else {
                continue;
            };
            if let Some(parameter) = passed(callee) {
                call.set_callee(parameter);
            } else if let Some(inner) = forms.get(&callee) {
                redirect(call, inner, |callee| passed(callee).unwrap_or(callee));
            }
        }
    }
    for (&old, form) in &forms {
        let builder = Builder::at_end(old.add_block("entry"));
        let call = builder.call(old, &old.parameters());
        copy_attributes(call, old, usize::MAX, 0);
        builder.ret(Some(call));
        redirect(call, form, |callee| callee);
    }
    module.text()
}

/// Variable arguments, guaranteed tail calls and labels' addresses all tie a body to its own function.
fn has_form(function: Value, facts: &Function) -> bool {
    let wanted = match facts.mark {
        Some(Mark::Specialize) => true,
        Some(Mark::Inline) => !facts.kept_below.is_empty(),
        _ => false,
    };
    wanted
        && function.is_defined_function()
        && !function.value_type().is_variadic()
        && !function.has(Place::Function, "naked")
        && !function.calls().into_iter().any(Value::is_must_tail)
        && !function
            .blocks()
            .iter()
            .any(|block| block.as_value().users().iter().any(|u| u.is_block_address()))
}

/// Moves the body to a function with a parameter for each kept callee, right after the leading indexes.
fn lift<'c>(module: &Module<'c>, old: Value<'c>, facts: &Function) -> Higher<'c> {
    let callees: Vec<Value> = facts.kept_below.iter().filter_map(|name| module.named(name)).collect();
    let mut types = old.value_type().parameters();
    let leads = |&at: &usize| old.has(Place::Parameter(at), "sret") || old.has(Place::Parameter(at), INDEX);
    let split = (0..types.len()).take_while(leads).count();
    types.splice(split..split, callees.iter().map(|callee| callee.ty()));
    let new = module
        .new_function(&format!("{}_higher", old.name()), old.value_type().result().function(&types, false));
    new.set_convention(old.convention());
    new.copy_attributes(Place::Function, old, Place::Function);
    if let Some(personality) = old.as_function().get_personality_function() {
        new.as_function().set_personality_function(personality);
    }
    copy_attributes(new, old, split, callees.len());
    if !old.is_local() && old.linkage() != Linkage::External {
        new.set_linkage(Linkage::WeakODR);
    }
    requested::replace(new, Mark::Inline);
    old.move_body(new);

    let mut parameters = new.parameters();
    for (at, (parameter, callee)) in
        (split..).zip(parameters.drain(split..split + callees.len()).zip(&callees))
    {
        parameter.set_name(&callee.name());
        new.add(Place::Parameter(at), INDEX);
    }
    for (from, to) in old.parameters().into_iter().zip(parameters) {
        to.set_name(&from.name());
        from.replace_uses(to);
    }
    Higher { function: new, split, callees }
}

/// Makes a call go to the higher-order form.
fn redirect<'c>(call: Value<'c>, form: &Higher<'c>, pass: impl Fn(Value<'c>) -> Value<'c>) {
    let mut arguments = call.arguments();
    arguments.splice(form.split..form.split, form.callees.iter().map(|&callee| pass(callee)));
    let new = Builder::before(call).call_like(call, form.function.value_type(), form.function, &arguments);
    copy_attributes(new, call, form.split, form.callees.len());
    call.replace(new);
}

/// Copies the attributes of the result and of the parameters, leaving a gap at `split`.
fn copy_attributes<'c>(to: Value<'c>, from: Value<'c>, split: usize, gap: usize) {
    let count = if from.is_call() { from.argument_count() } else { from.parameters().len() };
    to.copy_attributes(Place::Result, from, Place::Result);
    for at in 0..count {
        to.copy_attributes(
            Place::Parameter(if at < split { at } else { at + gap }),
            from,
            Place::Parameter(at),
        );
    }
}
