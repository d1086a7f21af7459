//! Gives arrays whose size has become constant a fixed place in the frame, so that they can become registers.

use super::loops::Loop;
use crate::llvm::{Layout, Value};
use itertools::Itertools;

/// A larger array stays where it is, in case that is on a path that rarely runs.
const MAX_BYTES: u64 = 1 << 20;

pub fn fix(layout: Layout, function: Value) {
    let entry = function.first_block().expect("a body");
    let instructions = function.instructions();
    let is_dynamic =
        |alloca: &Value| alloca.is_alloca() && (alloca.block() != entry || !alloca.operand(0).is_constant());
    let scopes = instructions
        .iter()
        .copied()
        .filter(|i| i.calls_intrinsic(&["llvm.stacksave", "llvm.stackrestore"]))
        .collect_vec();
    if scopes.is_empty() && !instructions.iter().any(is_dynamic) {
        return;
    }
    let root = Loop::root(function);
    let mut any_left = false;
    for &alloca in instructions.iter().filter(|instruction| instruction.is_alloca()) {
        let bytes = alloca
            .operand(0)
            .unsigned()
            .and_then(|count| count.checked_mul(layout.size(alloca.allocated_type())));
        // Without a scope that ends in each iteration, as a VLA has, each iteration gets new memory.
        let around = root.descendants().into_iter().rfind(|around| around.contains(alloca));
        let is_reused = around.is_none_or(|around| {
            let order = around.instructions();
            let (before, after) = order.split_at(order.iter().take_while(|&&i| i != alloca).count());
            let is_open = |save: &&Value| !save.users().iter().any(|restore| before.contains(restore));
            let is_passed = |save: &&Value| [alloca.block(), around.header()].contains(&save.block());
            let saves = before.iter().filter(|i| i.calls_intrinsic(&["llvm.stacksave"]));
            saves.filter(is_passed).filter(is_open).flat_map(|save| save.users()).any(|r| after.contains(&r))
        });
        if bytes.is_some_and(|bytes| bytes <= MAX_BYTES || !is_dynamic(&alloca)) && is_reused {
            // Ahead of the entry block's own `stacksave`, which would free it.
            let first = entry
                .instructions()
                .into_iter()
                .find(|&i| i == alloca || !(i.is_alloca() && i.operand(0).is_constant()));
            first.filter(|&first| first != alloca).into_iter().for_each(|first| alloca.move_before(first));
        } else {
            any_left = true;
        }
    }
    for call in scopes.into_iter().filter(|_| !any_left) {
        if call.is_used() { call.replace(call.ty().zero()) } else { call.erase() }
    }
}
