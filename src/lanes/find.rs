//! Tells lane loops from other loops, while the lane count is still a marker.

use super::evaluate::Evaluator;
use super::loops::{Loop, condition, is_pure, spread};
use super::{frame, marker};
use crate::diagnostic::Diagnostic;
use crate::llvm::{Layout, Place, Value};
use crate::marks;
use indexmap::IndexSet;
use itertools::Itertools;

/// The note on a loop whose trip count comes from a lane count.
pub const LANE_LOOP: &str = "llspec.lanes";

/// Folds the lane count into array sizes and branches, so that what is inlined is small and has a fixed frame.
pub fn settle(layout: Layout, function: Value) {
    let outside = Loop::default();
    let evaluator = Evaluator::new(layout, &outside, Default::default());
    let allocas = function.instructions().into_iter().filter(|instruction| instruction.is_alloca());
    let branches = function
        .blocks()
        .into_iter()
        .filter(|&block| condition(block).is_some())
        .map(|block| block.terminator());
    for user in allocas.chain(branches) {
        if let Some(constant) = evaluator.constant(user.operand(0), 0) {
            user.set_operand(0, constant);
        }
    }
    frame::fix(layout, function);
}

/// A warning for each call that hands a lane count to a function that is not cloned for it.
pub fn leaks<'c>(
    markers: &[Value<'c>],
    is_clone: impl Fn(Value<'c>) -> bool,
) -> Vec<(Value<'c>, Diagnostic)> {
    let counts = spread(markers.iter().copied(), |_, user| user.is_cast());
    let leak = |call: Value<'c>| {
        let callee = call
            .called_function()
            .filter(|&f| !f.is_intrinsic() && !is_clone(f) && marks::mark(f).is_none())?;
        let is_library = ["inlinehint", "alwaysinline", "cold", "noreturn", "allockind"]
            .iter()
            .any(|a| callee.has(Place::Function, a));
        let message = format!(
            "the lane count is passed to `{}`, which has no mark",
            crate::symbol::readable(&callee.name())
        );
        let warning =
            Diagnostic::new(message).at(call.location()).help("to clone it too, mark it and that parameter");
        (!is_library && !callee.value_type().is_variadic()).then_some((call, warning))
    };
    counts.iter().flat_map(|count| count.users()).unique().filter_map(leak).collect()
}

/// Notes each lane loop, and returns the calls that the innermost of them make.
pub fn note<'c>(layout: Layout, function: Value<'c>) -> Vec<Value<'c>> {
    let root = Loop::root(function);
    let loops = root.descendants();
    let derived = derived(function, &loops);
    let count = |candidate: &Loop<'c>| {
        let is_derived = |block| condition(block).is_some_and(|test| derived.contains(&test));
        candidate.exits().into_iter().find(|&(from, _)| is_derived(from))?;
        Evaluator::trip_of(layout, candidate, true).filter(|trip| is_derived(trip.exiting))
    };
    // As in `for (i = 0; i < MAX; i++) if (i < lanes) ...`.
    let is_guarded = |candidate: &Loop<'c>| {
        let is_guard =
            |user: &Value<'c>| user.is_icmp() && derived.contains(user) && candidate.contains(*user);
        candidate.inner.is_empty()
            && candidate
                .header()
                .phis()
                .iter()
                .any(|counter| !derived.contains(counter) && counter.users().iter().any(is_guard))
            && Evaluator::trip_of(layout, candidate, false).is_some()
    };
    loops
        .iter()
        .filter(|candidate| count(candidate).is_some() || is_guarded(candidate))
        .for_each(|found| found.set_note(LANE_LOOP, true));
    let innermost = loops
        .iter()
        .filter(|l| l.has_note(LANE_LOOP) && !l.descendants().iter().any(|l| l.has_note(LANE_LOOP)));
    innermost.flat_map(|found| found.instructions()).filter(|instruction| instruction.is_call()).collect()
}

/// The values that are computed from a lane count. A loop that merely steps by it does not count.
fn derived<'c>(function: Value<'c>, loops: &[&Loop<'c>]) -> IndexSet<Value<'c>> {
    let markers = function.calls().into_iter().filter(|&call| marker::count(call).is_some());
    spread(markers, |value, user| {
        match user.is_phi().then(|| loops.iter().find(|around| around.is_header_phi(user))) {
            Some(Some(around)) => !around.contains(value),
            Some(None) => true,
            None => is_pure(user),
        }
    })
}
