//! Finds the loops over a lane count, and turns them into vector operations of exactly that width.

mod access;
mod accumulate;
pub mod apart;
mod body;
mod bound;
mod carry;
mod chain;
mod divide;
mod escape;
mod evaluate;
mod find;
mod form;
mod frame;
mod libm;
mod loops;
pub mod marker;
mod narrow;
mod obstacle;
mod operation;
mod overlap;
pub mod registers;
mod reshape;
mod run;
mod shuffle;
mod splice;
mod table;
mod unmask;
mod unroll;
mod vectorize;
mod widen;
mod widest;
pub mod x86;

use crate::diagnostic::Diagnostic;
use crate::job::Job;
use crate::llvm::{Layout, Machine, Place, UNPACKED, Value};
use crate::output::LaneLoop;
use crate::plan::{Plan, VariantPlan};
use inkwell::module::Module;
use itertools::Itertools;

/// Inlines and tidies, and leaves loops as they were written.
pub const INLINE: &str = "globaldce,always-inline,\
    cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,sroa)),globaldce";

/// The functions that have a lane count in them.
pub fn holders<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    let holders: std::collections::HashSet<Value> =
        marker::all(module).into_iter().map(Value::function).collect();
    crate::llvm::ModuleExt::functions(module)
        .into_iter()
        .filter(|function| holders.contains(function))
        .collect()
}

/// Readies new clones for inlining. Returns a warning for each lane count that leaves them.
pub fn settle<'c>(
    machine: &Machine,
    module: &Module<'c>,
    planned: &VariantPlan,
    clones: &[Value<'c>],
    is_evaluated: impl Fn(Value<'c>) -> bool,
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (instance, &clone) in
        planned.instances.iter().zip(clones).filter(|(_, clone)| !clone.is_declaration())
    {
        let markers = clone.calls().into_iter().filter(|&call| marker::count(call).is_some()).collect_vec();
        if !markers.is_empty() {
            machine.run_on(clone, "sroa");
            let leaks = find::leaks(&markers, |callee| clones.contains(&callee) || is_evaluated(callee));
            warnings.extend(leaks.into_iter().map(|(_, warning)| warning.function(&instance.function)));
            find::settle(Layout::of(module), clone);
        }
    }
    warnings
}

/// Notes each lane loop, and returns the calls in them, which are better inlined whatever they cost.
pub fn note<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    holders(module).into_iter().flat_map(|function| find::note(Layout::of(module), function)).collect()
}

/// Replaces each marker with its lane count.
pub fn reveal(module: &Module) {
    marker::all(module).into_iter().for_each(|marker| marker.replace(marker.operand(0)));
}

/// Vectorizes the noted loops of a function.
pub fn vectorize(
    job: &Job,
    machine: &Machine,
    module: &Module,
    width: u32,
    function: Value,
) -> Vec<LaneLoop> {
    let mut target = job.target_of(function);
    target.width = width;
    let describe = |outcome: vectorize::Outcome| LaneLoop {
        instance: function.name(),
        location: outcome.location,
        width: outcome.width as u32,
        scalar: outcome.obstacle.map(|obstacle| obstacle.to_string()),
    };
    let outcomes = vectorize::function(machine, Layout::of(module), &target, function);
    // LLVM would pack the rotations of a lone lane into vectors, whose latency is several times as long.
    if function.calls().iter().any(|call| call.calls_intrinsic(&["llvm.fshl.i", "llvm.fshr.i"])) {
        function.set(Place::Function, UNPACKED, "");
    }
    outcomes.into_iter().map(describe).dedup().collect()
}

/// A warning for each loop that stayed scalar.
pub fn warnings(plan: &Plan, planned: &VariantPlan, loops: &[LaneLoop]) -> Vec<Diagnostic> {
    let warning = |stayed: &LaneLoop| {
        let (reason, fix) = stayed.scalar.as_ref()?.split_once("; ")?;
        let symbol = stayed.instance.split(apart::SUFFIX).next()?.trim_end_matches(".body");
        let function = planned
            .instances
            .iter()
            .find(|instance| instance.symbol == symbol)
            .map_or(symbol, |i| &i.function);
        let location = stayed.location.clone().or_else(|| plan.functions.get(function)?.location.clone());
        Some(
            Diagnostic::new(format!("a lane loop stays scalar, because {reason}"))
                .function(function)
                .at(location)
                .help(fix),
        )
    };
    loops.iter().filter_map(warning).collect()
}
