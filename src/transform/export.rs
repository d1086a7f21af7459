//! Gives the clones that other objects call a symbol with the convention that the baseline expects.

use super::signature::{self, Passed};
use super::{bridge, call, instantiate, share};
use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{Builder, ModuleExt, Place, Value};
use crate::plan::{Instance, Plan, Role, VariantPlan};
use inkwell::module::{Linkage, Module};
use inkwell::{DLLStorageClass, GlobalVisibility};
use std::collections::{HashMap, HashSet};

/// The name by which a dispatcher calls an instance.
pub fn symbol(instance: &Instance, suffix: &str) -> String {
    instance.symbol.clone() + if instance.exported { "" } else { suffix }
}

/// How the input exports each of its functions, which the variants' copies of them no longer tell.
pub struct Exports(HashMap<String, (GlobalVisibility, DLLStorageClass)>);

impl Exports {
    pub fn of(module: &Module, plan: &Plan) -> Self {
        let functions = plan.entries.iter().filter_map(|entry| module.named(&entry.function));
        Self(functions.map(|f| (f.name(), (f.visibility(), f.dll_storage()))).collect())
    }
}

pub fn run<'c>(
    job: &Job,
    module: &Module<'c>,
    (plan, position): (&Plan, usize),
    clones: &[Value<'c>],
    exports: &Exports,
    suffix: &str,
) -> Result<()> {
    let part: &VariantPlan = &plan.variants[position];
    let entered: HashSet<usize> = plan.entries.iter().map(|entry| entry.instances[position]).collect();
    for (number, (instance, &clone)) in part.instances.iter().zip(clones).enumerate() {
        if instance.role == Role::Kept {
            clone.keep_symbol();
        }
        let name = symbol(instance, suffix);
        if !entered.contains(&number) || instance.role == Role::Overridden(name.clone()) {
            continue;
        }
        let original = instantiate::original(module, instance);
        let passed = signature::of(
            job,
            module,
            original,
            &instantiate::kept(plan, instance, original.parameters().len()),
        )?;
        let is_adapted =
            passed.iter().any(Passed::is_split) || bridge::matters(job, module, clone.value_type());
        if is_adapted && clone.value_type().is_variadic() {
            return Err(Diagnostic::new(
                "a variadic entry cannot take or return this vector or struct by value",
            )
            .function(&instance.function)
            .at(plan.functions[&instance.function].location.clone())
            .help("pass it by pointer")
            .refused());
        }
        let public = if is_adapted || instance.role != Role::Kept {
            if instance.role == Role::Kept && instance.exported {
                clone.set_name(&format!("{name}.body"));
            }
            let wrapper = call::declare_like(module, "", original, &signature::parameters(original, &passed));
            call::take_name(module, wrapper, &name);
            let call = forward(wrapper, &passed, clone);
            // Even `alwaysinline` must not move the variant's code into the baseline's.
            call.add(Place::Function, "noinline");
            bridge::record(job, module, call, if clone.is_declaration() { original } else { clone });
            wrapper
        } else if instance.exported {
            clone
        } else {
            module.new_alias(&name, clone)
        };
        share::make_hidden(public);
        if instance.exported {
            let (visibility, storage) = exports.0[&instance.function];
            public.set_linkage(Linkage::External);
            public.set_visibility(visibility);
            public.set_dll_storage(storage);
        }
    }
    Ok(())
}

/// Fills a wrapper with a call, which gets each struct that arrived in registers back in memory.
fn forward<'c>(wrapper: Value<'c>, passed: &[Passed<'c>], callee: Value<'c>) -> Value<'c> {
    let builder = Builder::at_end(wrapper.add_block(""));
    let mut parameters = wrapper.parameters().into_iter();
    let argument = |passed: &Passed<'c>| match passed {
        Passed::Same(_) => parameters.next().expect("a parameter"),
        Passed::Split(words) => {
            let memory = builder.alloca(words[0].structure(words));
            memory.set_alignment(16);
            for (offset, word) in (0..).step_by(8).zip(parameters.by_ref().take(words.len())) {
                builder.store(word, builder.offset(memory, offset), 8);
            }
            memory
        }
    };
    let arguments: Vec<Value> = passed.iter().map(argument).collect();
    call::pass_on(&builder, callee, &arguments, !passed.iter().any(Passed::is_split))
}
