//! Tells a kept function when its callers pass it arrays that nothing else can reach. It then needs no test for
//! overlap, and its lanes can stay in registers.

use super::escape::{escapes, pointers_into};
use super::loops::root;
use super::registers::is_used_list;
use crate::llvm::{Place, Value};
use inkwell::module::{Linkage, Module};
use itertools::Itertools;

/// Ends the name of a copy that is made because other callers may pass anything.
pub const SUFFIX: &str = ".apart";

pub fn run(module: &Module) {
    // Callers mostly come first, and hand on what they were told.
    for callee in super::holders(module).into_iter().filter(|f| f.has(Place::Function, "noinline")) {
        if callee.parameters().iter().filter(|parameter| parameter.ty().is_pointer()).count() < 2 {
            continue;
        }
        let is_call = |user: &Value| {
            user.called_function() == Some(callee)
                && user.called_type() == callee.value_type()
                && !user.arguments().contains(&callee)
        };
        let (calls, others): (Vec<Value>, Vec<Value>) =
            callee.users().into_iter().unique().partition(is_call);
        let groups = calls.into_iter().into_group_map_by(|&call| private(call));
        let is_closed =
            callee.is_local() && others.iter().all(|&other| other.is_constant() && is_used_list(other));
        for (positions, calls) in
            groups.iter().filter(|(positions, _)| !positions.is_empty()).sorted_by_key(|group| group.0)
        {
            let told = if is_closed && groups.len() == 1 { callee } else { copy(callee) };
            positions.iter().for_each(|&position| told.add(Place::Parameter(position), "noalias"));
            calls.iter().for_each(|call| call.set_callee(told));
        }
    }
}

fn copy(function: Value) -> Value {
    let copy = function.clone_function(&vec![None; function.parameters().len()]);
    copy.set_linkage(Linkage::Internal);
    copy.share_comdat(None);
    copy.set_name(&format!("{}{SUFFIX}", function.name()));
    copy
}

/// The positions of the arguments that are the only way to their objects, where the callee does not know that.
fn private(call: Value) -> Vec<usize> {
    let arguments = call.arguments();
    let is_private = |position: usize| {
        let object = root(arguments[position]);
        let is_restricted = || {
            let own = call.function().parameters().into_iter().position(|parameter| parameter == object);
            own.is_some_and(|own| call.function().has(Place::Parameter(own), "noalias"))
        };
        let is_passed_once = || {
            let into = pointers_into(object);
            arguments.iter().filter(|&argument| into.contains(argument)).count() == 1
        };
        (object.is_alloca() || is_restricted()) && !escapes(object) && is_passed_once()
    };
    let is_unknown = |&position: &usize| {
        arguments[position].ty().is_pointer()
            && !["noalias", "byval"].iter().any(|name| call.callee().has(Place::Parameter(position), name))
    };
    (0..call.callee().parameters().len())
        .filter(is_unknown)
        .filter(|&position| is_private(position))
        .collect()
}
