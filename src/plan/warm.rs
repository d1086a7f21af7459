//! The blocks of a function that run when nothing goes wrong.

use crate::llvm::{Block, Op, Value};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// Leaves out what runs only while unwinding, or on the way to `abort`, a `throw` or a panic.
pub fn blocks(function: Value) -> IndexSet<Block> {
    let all = function.blocks();
    let failing = failing(&all);
    // A function that always ends that way does its work first.
    let always_fails = failing.contains(&all[0]);
    let mut warm = IndexSet::from([all[0]]);
    let mut next = 0;
    while let Some(&block) = warm.get_index(next) {
        warm.extend(successors(block).into_iter().filter(|block| always_fails || !failing.contains(block)));
        next += 1;
    }
    warm
}

/// Where control goes unless an exception is thrown.
pub fn successors(block: Block) -> Vec<Block> {
    let mut successors = block.successors();
    if block.terminator().op() == Some(Op::Invoke) {
        successors.truncate(1);
    }
    successors
}

fn failing<'c>(blocks: &[Block<'c>]) -> HashSet<Block<'c>> {
    let mut pending: Vec<Block> = blocks.iter().copied().filter(|&block| ends_in_failure(block)).collect();
    let (mut failing, mut ways_out) = (HashSet::new(), HashMap::new());
    while let Some(block) = pending.pop() {
        failing.insert(block);
        let unwinds_here =
            |before: &Block| before.terminator().op() == Some(Op::Invoke) && before.successors()[0] != block;
        for before in block.predecessors().into_iter().filter(|before| !unwinds_here(before)) {
            let left = ways_out.entry(before).or_insert_with(|| successors(before).len());
            *left -= 1;
            pending.extend((*left == 0).then_some(before));
        }
    }
    failing
}

/// `exit(0)`, `exit(work())` and `pthread_exit` also end work that went well.
fn ends_in_failure(block: Block) -> bool {
    let may_succeed = |call: Value| {
        let status = || call.arguments().first().and_then(|status| status.signed());
        call.called_function().is_some_and(|callee| callee.name().to_lowercase().ends_with("exit"))
            && status().is_none_or(|status| status == 0)
    };
    let last = block.terminator();
    last.op() == Some(Op::Unreachable) && !last.previous().is_some_and(may_succeed)
}
