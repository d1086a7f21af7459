//! Source code finishes one chain of vector operations before it starts the next, and LLVM keeps that order.
//! The CPU then looks too far for independent work. This takes the chains in step, if the registers allow.

use crate::lanes::loops::is_pure;
use crate::llvm::{Block, Layout, Value};
use crate::target::Target;
use itertools::Itertools;
use std::collections::HashMap;

/// The CPU sees the whole of a shorter block at once.
const LONG: usize = 64;

pub fn run<'c>(layout: Layout, target: &Target, block: Block<'c>) {
    let register = u64::from(target.register_bytes());
    let size =
        |value: Value| if value.ty().is_vector() { layout.size(value.ty()).div_ceil(register) } else { 0 };
    let code = block.instructions().into_iter().filter(|i| !i.is_phi() && !i.is_terminator()).collect_vec();
    let is_plain = |&i: &Value| is_pure(i) && i.is_speculatable() || i.is_simple_access();
    if code.iter().map(|&i| size(i)).sum::<u64>() < LONG as u64 || !code.iter().all(is_plain) {
        return;
    }
    let depths = depths(&code);
    let in_step = code.iter().copied().sorted_by_key(|instruction| depths[instruction]).collect_vec();
    let registers = if target.has("avx512f") { 32 } else { 16 };
    if pressure(&in_step, size) <= registers {
        in_step.iter().for_each(|instruction| instruction.move_before(block.terminator()));
    }
}

/// The length of the longest chain that ends in each instruction. No access passes a store.
fn depths<'c>(code: &[Value<'c>]) -> HashMap<Value<'c>, usize> {
    let (mut depths, mut last_store, mut last_access) = (HashMap::new(), 0, 0);
    for &instruction in code {
        let inputs = instruction.operands().filter_map(|operand| depths.get(&operand)).max();
        let mut depth = inputs.map_or(0, |depth| depth + 1);
        if instruction.is_access() {
            depth = depth.max(if instruction.is_store() { last_access } else { last_store });
            last_access = last_access.max(depth);
            last_store = if instruction.is_store() { depth } else { last_store };
        }
        depths.insert(instruction, depth);
    }
    depths
}

/// The most registers that hold the code's values at once, in this order.
fn pressure<'c>(code: &[Value<'c>], size: impl Fn(Value<'c>) -> u64) -> u64 {
    let block = code[0].block();
    let is_own = |value: &Value<'c>| value.is_instruction() && value.block() == block;
    let outlives = |value: &Value<'c>| {
        value.users().iter().any(|user| !is_own(user) || user.is_phi() || user.is_terminator())
    };
    let inputs = code.iter().flat_map(|instruction| instruction.operands());
    let mut live: std::collections::HashSet<Value> = code
        .iter()
        .copied()
        .filter(outlives)
        .chain(inputs.filter(|input| !is_own(input) && !input.is_constant()))
        .collect();
    let mut most = 0;
    for instruction in code.iter().rev() {
        live.remove(instruction);
        live.extend(instruction.operands().filter(is_own));
        most = most.max(live.iter().map(|&value| size(value)).sum());
    }
    most
}
