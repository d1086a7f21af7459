//! Puts the input in the form that the plan expects. The program's meaning does not change.

use crate::llvm::{ModuleExt, Op, Place, Value};
use crate::marks;
use crate::options::Mark;
use crate::plan::IndexKind;
use inkwell::module::Module;

pub fn run(module: &Module) {
    for (number, global) in module.globals().into_iter().filter(|global| global.name().is_empty()).enumerate()
    {
        global.set_name(&format!("unnamed.{number}"));
    }
    module.aliases().into_iter().filter(|alias| alias.is_alias()).for_each(call_aliasee);
    // The optimizer could prove this in the input, but not once a variant in another object can name it.
    for variable in module.variables() {
        let is_plain = variable.is_local() && !variable.is_read_only() && !variable.is_thread_local();
        if is_plain
            && !variable.is_externally_initialized()
            && variable.section().is_empty()
            && is_only_read(variable)
        {
            variable.set_read_only(true);
        }
    }
    let holes = module
        .functions()
        .into_iter()
        .filter(|&f| f.is_declaration() && marks::mark(f) == Some(Mark::Specialize));
    holes.filter(|&hole| marks::indexes(hole).is_empty()).for_each(find_index);
}

/// Makes calls to an alias calls to its function, so that the walk goes through them.
fn call_aliasee(alias: Value) {
    let function = alias.aliasee();
    if function.is_function() && !alias.is_replaceable() && !function.is_replaceable() {
        let calls = alias.users().into_iter().filter(|user| user.is_call() && user.callee() == alias);
        calls.for_each(|call| call.set_callee(function));
    }
}

fn is_only_read(pointer: Value) -> bool {
    pointer.users().into_iter().all(|user| match user.op() {
        Some(Op::Load) => user.is_simple_access(),
        Some(Op::GetElementPtr) => is_only_read(user),
        _ => {
            user.calls_intrinsic(&["llvm.memcpy"]) && user.operand(0) != pointer && user.operand(3).is_null()
        }
    })
}

/// Clang keeps no mark on a declaration's parameter. A hole's index is the one that is passed a lane count.
fn find_index(hole: Value) {
    for call in hole.users().into_iter().filter(|user| user.called_function() == Some(hole)) {
        let caller = call.function();
        let indexes = marks::indexes(caller).into_iter().filter(|index| index.kind == IndexKind::Lanes);
        for lanes in indexes.map(|index| caller.parameters()[index.position]) {
            let is_lanes = |argument: Value| {
                let stores = || argument.pointer().users().into_iter().filter(|user| user.is_store());
                argument == lanes || argument.is_load() && stores().map(|store| store.operand(0)).eq([lanes])
            };
            if let Some(position) =
                call.arguments().into_iter().take(hole.parameters().len()).position(is_lanes)
            {
                return hole.add(Place::Parameter(position), marks::INDEX);
            }
        }
    }
}
