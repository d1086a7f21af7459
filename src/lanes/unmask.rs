//! Drops the mask from a load that an iteration repeats, if every lane runs in the first step.
//! All lanes can then be read, and later steps need not wait for their masks.

use super::evaluate::Evaluator;
use super::loops::Loop;
use crate::llvm::{Builder, Layout, Place, Value};

pub fn run<'c>(layout: Layout, around: &Loop<'c>) {
    let instructions = around.instructions();
    let first = Evaluator::new(layout, around, instructions.iter().copied().collect());
    // Any other call might free the memory.
    let may_free = instructions.iter().any(|call| call.is_call() && call.intrinsic().is_none());
    let loads = around
        .header()
        .instructions()
        .into_iter()
        .filter(|call| !may_free && call.calls_intrinsic(&["llvm.masked.load"]));
    let is_whole = |load: &Value<'c>| {
        !around.contains(load.operand(0))
            && first.constant(load.operand(1), 0) == Some(load.operand(1).ty().ones())
    };
    for load in loads.filter(is_whole).collect::<Vec<_>>() {
        let (builder, alignment) =
            (Builder::before(load), load.number_attribute(Place::Parameter(0), "align").unwrap_or(1));
        load.replace(builder.select(
            load.operand(1),
            builder.load(load.ty(), load.operand(0), alignment as u32),
            load.operand(2),
        ));
    }
}
