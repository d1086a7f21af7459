//! The opaque stand-in for a lane count. It lasts through inlining, so that the loops over it can be found.

use crate::diagnostic::Diagnostic;
use crate::llvm::{Builder, ModuleExt, Place, Value};
use crate::plan::VariantPlan;
use inkwell::module::Module;
use std::collections::HashSet;

const PREFIX: &str = "llspec.lanes.i";

/// A call that gives this constant, and is in no block yet.
pub fn new<'c>(module: &Module<'c>, count: Value<'c>) -> Value<'c> {
    let name = format!("{PREFIX}{}", count.ty().width());
    let function = module.named(&name).unwrap_or_else(|| {
        let function = module.new_function(&name, count.ty().function(&[count.ty()], false));
        for name in ["memory", "nounwind", "willreturn", "speculatable", "nosync", "nofree", "nocallback"] {
            function.add(Place::Function, name);
        }
        function
    });
    Builder::detached(count.ty()).call(function, &[count])
}

fn all<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let functions = module.functions().into_iter().filter(|function| function.name().starts_with(PREFIX));
    functions.flat_map(Value::users).collect()
}

pub fn are_in(module: &Module) -> bool {
    !all(module).is_empty()
}

pub fn settle<'c>(_: &Module<'c>, _: &VariantPlan, _: &[Value<'c>]) -> Vec<Diagnostic> {
    Vec::new()
}

/// Replaces each marker with its count, and returns the functions that had one.
pub fn fold<'c>(module: &Module<'c>) -> HashSet<Value<'c>> {
    let markers = all(module);
    let functions = markers.iter().map(|marker| marker.function()).collect();
    markers.into_iter().for_each(|marker| marker.replace(marker.operand(0)));
    functions
}
