//! Label addresses, for computed goto. A clone's differ from its original's, and must never meet them.
//!
//! Where they go only from constant tables to jumps, each clone gets its own tables. Otherwise they become
//! numbers, which mean the same in every clone.

use crate::llvm::{Block, Builder, ModuleExt, Op, Value};
use crate::marks;
use inkwell::module::{Linkage, Module};
use itertools::Itertools;
use std::collections::HashSet;

/// The addresses of the function's labels, as far as they are taken, each with its block's position.
fn addresses(function: Value) -> Vec<(usize, Value)> {
    let address = |block: Block| block.as_value().users().into_iter().any(Value::is_block_address);
    function
        .blocks()
        .into_iter()
        .enumerate()
        .filter(|&(_, block)| address(block))
        .map(|(i, b)| (i, b.address()))
        .collect()
}

pub fn are_taken(function: Value) -> bool {
    addresses(function).iter().any(|(_, address)| address.is_used())
}

/// The function whose labels a variable holds.
pub fn owner(variable: Value) -> Option<Value> {
    fn search(constant: Value) -> Option<Value> {
        match () {
            () if constant.is_block_address() => Some(constant.addressed_block().function()),
            () if constant.is_global() => None,
            () => constant.operands().find_map(search),
        }
    }
    search(variable.initializer().filter(|_| variable.is_read_only())?)
}

fn jumps(function: Value) -> Vec<Value> {
    function
        .blocks()
        .into_iter()
        .map(Block::terminator)
        .filter(|last| last.op() == Some(Op::IndirectBr))
        .collect()
}

/// Whether anything that is computed from the function's labels is used other than to jump.
fn escape(function: Value) -> bool {
    let mut pending = addresses(function).into_iter().map(|(_, address)| address).collect_vec();
    let mut seen = HashSet::new();
    while let Some(value) = pending.pop() {
        for user in value.users().into_iter().filter(|&user| seen.insert(user)) {
            let passes_on = match user.op() {
                _ if user.is_global() => user.is_variable() && owner(user) == Some(function),
                _ if user.is_constant() => true,
                _ if user.function() != function => false,
                op => {
                    user.is_cast()
                        || matches!(
                            op,
                            Some(Op::Load | Op::GetElementPtr | Op::Phi | Op::Select | Op::IndirectBr)
                        )
                }
            };
            if !passes_on {
                return true;
            }
            pending.push(user);
        }
    }
    false
}

/// Makes the labels numbers and the jumps switches, if a label may outlive a call that is cloned.
pub fn number_if_escaping(function: Value) {
    let jumps = jumps(function);
    // No other function with such jumps is cloned.
    if marks::mark(function).is_none() || jumps.is_empty() || !escape(function) {
        return;
    }
    let word = function.ty().integer(64);
    let targets = jumps.iter().flat_map(|jump| jump.block().successors());
    let labels = targets.unique().zip((1..).map(|number| word.constant(number))).collect_vec();
    for &(block, number) in &labels {
        block.address().replace_uses(Builder::detached(word).cast(Op::IntToPtr, number, function.ty()));
    }
    let nowhere = function.add_block("");
    Builder::at_end(nowhere).unreachable();
    for jump in jumps {
        let (builder, successors) = (Builder::before(jump), jump.block().successors());
        let cases = successors.iter().filter_map(|block| labels.iter().find(|label| label.0 == *block));
        // A switch has one edge for each number.
        let counts = successors.iter().copied().counts();
        counts
            .iter()
            .for_each(|(block, &count)| (1..count).for_each(|_| block.remove_predecessor(jump.block())));
        let cases = cases.unique().map(|&(block, number)| (number, block)).collect_vec();
        builder.switch(builder.cast(Op::PtrToInt, jump.operand(0), word), nowhere, &cases);
        jump.erase();
    }
}

/// Points a clone at copies of its original's tables.
pub fn copy_tables<'c>(module: &Module<'c>, original: Value<'c>, clone: Value<'c>) {
    let taken = addresses(original);
    if taken.is_empty() {
        return;
    }
    let blocks = clone.blocks();
    let labels = taken.iter().map(|&(position, address)| (address, blocks[position].address())).collect_vec();
    let mut tables = Vec::new();
    for table in
        clone.references().into_iter().unique().filter(|&g| g.is_variable() && owner(g) == Some(original))
    {
        let copy = module.new_variable(&table.name(), table.value_type());
        copy.copy_variable_properties(table);
        copy.set_linkage(Linkage::Private);
        copy.set_read_only(true);
        copy.set_initializer(table.initializer().map(|labels_in| labels_in.with_replaced(&labels)));
        tables.push((table, copy));
    }
    for instruction in clone.instructions() {
        instruction.map_operands(|operand| operand.is_constant().then(|| operand.with_replaced(&tables)));
    }
}
