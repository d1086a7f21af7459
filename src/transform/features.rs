//! Intrinsics that need a feature which their function lacks.

use super::bridge;
use crate::job::Job;
use crate::llvm::{ModuleExt, Place, Value};
use crate::marks;
use crate::target::intrinsics;
use inkwell::module::Module;
use itertools::Itertools;

/// Each such call, with one feature that it lacks.
pub fn unsupported_calls<'c>(job: &Job, module: &Module<'c>) -> Vec<(Value<'c>, String)> {
    let declared =
        module.functions().into_iter().filter(|f| f.is_intrinsic() && intrinsics::is_specific(&f.name()));
    let calls = declared.flat_map(Value::users).filter(|user| user.is_call());
    let lack = |call: Value| {
        intrinsics::missing_features(&job.platform, &job.target_of(call.function()), &call.callee().name())
            .next()
    };
    calls.filter_map(|call| Some((call, lack(call)?.into()))).collect()
}

/// Generic code keeps the arms of a `switch (lanes)` that only some variants can run. Their intrinsics move
/// into functions that have the features, so that the rest stays at the baseline.
pub fn outline(job: &Job, module: &Module) {
    for (call, _) in unsupported_calls(job, module) {
        let function = call.function();
        if marks::mark(function).is_some() {
            let target = job.target_of(function);
            let needed = intrinsics::missing_features(&job.platform, &target, &call.callee().name());
            let own = function.attribute(Place::Function, "target-features");
            let features = own.into_iter().chain(needed.map(|feature| format!("+{feature}"))).join(",");
            bridge::bridge(module, call, &format!("{} {features}", target.cpu));
        }
    }
}
