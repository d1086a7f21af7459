//! The opaque stand-in for a lane count. It lasts through inlining, so that the loops over it can be found.

use crate::llvm::{Builder, ModuleExt, Place, Type, Value};
use inkwell::module::Module;

const PREFIX: &str = "llspec.lanes.i";

/// A call that gives this constant, and is in no block yet.
pub fn new<'c>(module: &Module<'c>, count: Value<'c>) -> Value<'c> {
    let function = opaque(module, &format!("{PREFIX}{}", count.ty().width()), count.ty(), 1);
    Builder::detached(count.ty()).call(function, &[count])
}

/// A function on one type, of which LLVM knows only that it has no effect.
pub fn opaque<'c>(module: &Module<'c>, name: &str, ty: Type<'c>, parameters: usize) -> Value<'c> {
    module.named(name).unwrap_or_else(|| {
        let function = module.new_function(name, ty.function(&vec![ty; parameters], false));
        for name in ["memory", "nounwind", "willreturn", "speculatable", "nosync", "nofree", "nocallback"] {
            function.add(Place::Function, name);
        }
        function
    })
}

/// The constant behind a marker.
pub fn count(value: Value) -> Option<Value> {
    let is_marker = value.called_function()?.name().starts_with(PREFIX);
    is_marker.then(|| value.operand(0)).filter(|count| count.is_constant())
}

pub fn all<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let functions = module.functions().into_iter().filter(|function| function.name().starts_with(PREFIX));
    functions.flat_map(Value::users).collect()
}
