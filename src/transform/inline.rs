//! Decides which calls are inlined whatever they cost.

use crate::job::Job;
use crate::llvm::{Place, Value};
use crate::plan::{Role, VariantPlan};

/// Inlines a call, unless the callee has its own `target` attribute and the call may be behind a check for it.
pub fn force(job: &Job, call: Value) {
    let (caller, callee) = (call.function(), call.callee());
    if caller != callee && job.target_of(caller).covers(&job.target_of(callee)) {
        call.remove(Place::Function, "noinline");
        call.add(Place::Function, "alwaysinline");
    }
}

/// For `--inline-kept`. The optimizer weighs most calls, but cannot see what it gains from those that pass
/// arrays on the stack, which inlining turns into registers.
pub fn release_kept(job: &Job, part: &VariantPlan, clones: &[Value]) {
    for (_, &clone) in part.instances.iter().zip(clones).filter(|(instance, _)| instance.role == Role::Kept) {
        clone.remove(Place::Function, "noinline");
        clone
            .calls()
            .into_iter()
            .filter(|call| call.calls_intrinsic(&["llvm.sideeffect"]))
            .for_each(Value::erase);
        let calls = clone.users().into_iter().filter(|user| user.called_function() == Some(clone));
        calls
            .filter(|call| call.arguments().into_iter().any(may_be_on_the_stack))
            .for_each(|call| force(job, call));
    }
}

fn may_be_on_the_stack(pointer: Value) -> bool {
    if pointer.is_address() {
        return may_be_on_the_stack(pointer.operand(0));
    }
    // An `inline` caller has the array from its own caller.
    let is_inlined = |function: Value| {
        function.users().iter().any(|c| c.is_call() && c.has(Place::Function, "alwaysinline"))
    };
    pointer.is_alloca()
        || pointer.ty().is_pointer() && pointer.is_argument() && is_inlined(pointer.argument_of())
}

pub fn force_calls_to(job: &Job, function: Value) {
    let calls = function.users().into_iter().filter(|user| user.called_function() == Some(function));
    calls.for_each(|call| force(job, call));
}

pub fn forbid(function: Value) {
    function.remove(Place::Function, "alwaysinline");
    function.add(Place::Function, "noinline");
}
