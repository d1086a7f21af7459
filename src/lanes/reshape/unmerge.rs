//! Undoes LLVM's merging of two loads into one from a chosen address, which would make two rows a gather.

use crate::llvm::{Builder, Value};

pub fn loads(function: Value) {
    for load in function
        .instructions()
        .into_iter()
        .filter(|instruction| instruction.is_load() && instruction.is_simple_access())
    {
        let (phi, block) = (load.pointer(), load.block());
        let mut before = std::iter::successors(load.previous(), |instruction| instruction.previous());
        let is_merged = phi.is_phi()
            && phi.block() == block
            && phi.users() == [load]
            && !before.any(Value::has_side_effects);
        if !is_merged || block.predecessors().iter().any(|from| !from.terminator().is_branch()) {
            continue;
        }
        let merged = Builder::before(phi).phi(load.ty());
        for position in 0..phi.operand_count() {
            let (pointer, from) = phi.incoming()[position];
            let from = if from.successors().len() == 1 { from } else { from.split_edge(block) };
            let own = Builder::before(from.terminator()).insert(load.duplicate());
            own.set_operand(0, pointer);
            merged.add_incoming(own, from);
        }
        load.replace(merged);
    }
}
