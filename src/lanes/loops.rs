//! A function's loops.

use crate::diagnostic::Location;
use crate::llvm::{Block, Op, Value};
use indexmap::IndexSet;
use itertools::Itertools;

#[derive(Default)]
pub struct Loop<'c> {
    /// The header first, and each block before those that it jumps forward to.
    pub blocks: IndexSet<Block<'c>>,
    pub inner: Vec<Loop<'c>>,
}

impl<'c> Loop<'c> {
    /// A loop with no blocks, whose inner loops are the function's outermost.
    pub fn root(function: Value<'c>) -> Self {
        let mut root = Self::default();
        for (depth, blocks) in function.loops() {
            let parent =
                (1..depth).fold(&mut root, |parent, _| parent.inner.last_mut().expect("the enclosing loop"));
            parent.inner.push(Self { blocks: blocks.into_iter().collect(), inner: Vec::new() });
        }
        root
    }

    /// The loops inside this one, at any depth, each before its own.
    pub fn descendants(&self) -> Vec<&Self> {
        self.inner.iter().flat_map(|inner| [inner].into_iter().chain(inner.descendants())).collect()
    }

    pub fn header(&self) -> Block<'c> {
        self.blocks[0]
    }

    fn only_predecessor(&self, inside: bool) -> Option<Block<'c>> {
        self.header()
            .predecessors()
            .into_iter()
            .filter(|block| self.blocks.contains(block) == inside)
            .exactly_one()
            .ok()
    }

    /// The one block that jumps back to the header.
    pub fn latch(&self) -> Option<Block<'c>> {
        self.only_predecessor(true)
    }

    /// The one block that enters the loop.
    pub fn entry(&self) -> Option<Block<'c>> {
        self.only_predecessor(false)
    }

    /// The edges that leave the loop.
    pub fn exits(&self) -> Vec<(Block<'c>, Block<'c>)> {
        let edges =
            self.blocks.iter().flat_map(|&from| from.successors().into_iter().map(move |to| (from, to)));
        edges.filter(|(_, to)| !self.blocks.contains(to)).unique().collect()
    }

    pub fn contains(&self, value: Value<'c>) -> bool {
        value.is_instruction() && self.blocks.contains(&value.block())
    }

    /// The loop directly inside this one that has the block.
    pub fn inner_with(&self, block: Block<'c>) -> Option<&Self> {
        self.inner.iter().find(|inner| inner.blocks.contains(&block))
    }

    pub fn instructions(&self) -> Vec<Value<'c>> {
        self.blocks.iter().flat_map(|block| block.instructions()).collect()
    }

    pub fn is_header_phi(&self, value: Value<'c>) -> bool {
        value.is_phi() && self.blocks.first() == Some(&value.block())
    }

    /// A header phi's first value, and its value in the next iteration.
    pub fn start_and_next(&self, phi: Value<'c>) -> Option<(Value<'c>, Value<'c>)> {
        Some((phi.incoming_from(self.entry()?)?, phi.incoming_from(self.latch()?)?))
    }

    pub fn has_note(&self, note: &str) -> bool {
        self.latch().is_some_and(|latch| latch.terminator().has_loop_note(note))
    }

    pub fn set_note(&self, note: &str, present: bool) {
        if let Some(latch) = self.latch().filter(|_| self.has_note(note) != present) {
            latch.terminator().set_loop_note(note, present);
        }
    }

    /// The line of the `for`.
    pub fn location(&self) -> Option<Location> {
        let branches = self.latch().into_iter().chain(self.blocks.iter().copied()).map(Block::terminator);
        branches.chain(self.instructions()).find_map(Value::location)
    }
}

/// What a block's conditional branch or switch tests.
pub fn condition(block: Block) -> Option<Value> {
    let last = block.terminator();
    (last.op() == Some(Op::Switch) || last.op() == Some(Op::Br) && last.operand_count() == 3)
        .then(|| last.operand(0))
}

/// The object that an address is computed from.
pub fn root(pointer: Value) -> Value {
    if pointer.is_address() { root(pointer.operand(0)) } else { pointer }
}

/// Whether the instruction only computes its result from its operands.
pub fn is_pure(value: Value) -> bool {
    value.is_instruction()
        && !(value.is_phi()
            || value.is_alloca()
            || value.is_terminator()
            || value.touches_memory()
            || value.has_side_effects())
        && value.op() != Some(Op::LandingPad)
}

/// The values that can be reached from these through the uses that `follow` accepts, given a value and its user.
pub fn spread<'c>(
    seeds: impl IntoIterator<Item = Value<'c>>,
    follow: impl Fn(Value<'c>, Value<'c>) -> bool,
) -> IndexSet<Value<'c>> {
    let mut reached: IndexSet<Value> = seeds.into_iter().collect();
    let mut next = 0;
    while let Some(&value) = reached.get_index(next) {
        reached.extend(value.users().into_iter().filter(|&user| follow(value, user)));
        next += 1;
    }
    reached
}
