//! Rewrites of scalar code into the shapes that make good vector code.

mod bytes;
pub mod counters;
mod overflow;
mod unmerge;

use super::find::LANE_LOOP;
use super::loops::Loop;
use crate::llvm::{Layout, Machine, Value};
use itertools::Itertools;

/// The last step before vectorizing, since LLVM would undo some of these.
pub fn run(machine: &Machine, layout: Layout, function: Value) {
    if has_only_float_pairs(function) {
        machine.run_on(function, "scalarizer<load-store>,instcombine<no-verify-fixpoint>");
    }
    let root = Loop::root(function);
    let lane_loops = root.descendants().into_iter().filter(|l| l.has_note(LANE_LOOP));
    for &block in lane_loops.flat_map(|l| &l.blocks).unique() {
        bytes::join_loads(layout, block);
        bytes::join_stores(layout, block);
        overflow::expand(block);
    }
    unmerge::loads(function);
    machine.run_on(function, "early-cse,dce,simplifycfg,loop-simplify,lcssa");
}

/// x86-64 passes a struct of floats as vectors of two. Any other vector is the user's own.
fn has_only_float_pairs(function: Value) -> bool {
    let vectors = function.instructions().into_iter().map(Value::ty).filter(|ty| ty.is_vector());
    vectors
        .dedup()
        .exactly_one()
        .is_ok_and(|ty| !ty.is_scalable() && ty.lanes() == 2 && ty.element().is_float())
}
