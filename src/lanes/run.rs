//! Lane loops that follow one another, which are vectorized as one. They then share their run-time tests, and
//! neighbouring accesses in different loops can be joined.

use super::access::Access;
use super::body::{Body, HINTS};
use super::loops::{Loop, is_pure};
use super::obstacle::Obstacle;
use super::overlap::Overlaps;
use crate::llvm::{Block, Layout, Value};
use std::collections::HashMap;

pub struct Run<'a, 'c> {
    /// Loops at the even positions, and the code between them at the odd ones.
    pub bodies: &'a [Body<'a, 'c>],
    /// The position of the body that has each instruction.
    owners: HashMap<Value<'c>, usize>,
}

impl<'a, 'c> Run<'a, 'c> {
    pub fn new(bodies: &'a [Body<'a, 'c>]) -> Self {
        let owners = bodies
            .iter()
            .enumerate()
            .flat_map(|(position, body)| body.instructions.iter().map(move |&i| (i, position)));
        Self { bodies, owners: owners.collect() }
    }

    pub fn first(&self) -> &'a Loop<'c> {
        self.bodies[0].values.of
    }

    pub fn last(&self) -> &'a Body<'a, 'c> {
        &self.bodies[self.bodies.len() - 1]
    }

    pub fn position_of(&self, value: Value<'c>) -> Option<usize> {
        self.owners.get(&value).copied()
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value<'c>> {
        self.bodies.iter().flat_map(|body| body.instructions.iter().copied())
    }

    pub fn overlaps(&self, layout: Layout) -> Result<Overlaps<'c>, (usize, Obstacle)> {
        let access = |instruction| {
            Access::new(
                layout,
                &self.bodies[self.owners[&instruction]],
                self.owners[&instruction],
                instruction,
            )
        };
        let accesses =
            self.instructions().filter(|instruction| instruction.is_access()).map(access).collect();
        Overlaps::new(accesses, self.bodies, |value| self.is_early(value, true))
    }

    /// Whether a value can be computed before the first loop, with or without loads that all lanes share.
    pub fn is_early(&self, value: Value<'c>, may_load: bool) -> bool {
        self.is_early_within(value, may_load, 8)
    }

    fn is_early_within(&self, value: Value<'c>, may_load: bool, depth: u32) -> bool {
        let Some(body) = self.position_of(value).map(|position| &self.bodies[position]) else { return true };
        if body.values.of.is_header_phi(value) {
            let is_chain = body.chains.iter().any(|chain| chain.phi == value);
            let inputs = body
                .values
                .of
                .start_and_next(value)
                .into_iter()
                .flat_map(|(start, next)| next.operands().chain([start]));
            return !is_chain
                && !body.is_carried(value)
                && inputs
                    .filter(|&input| !body.values.of.contains(input))
                    .all(|input| self.position_of(input).is_none());
        }
        if value.is_load() {
            let is_shared = !body.is_varying(value)
                && (0..body.lanes).all(|lane| body.runs(value.block(), lane) == Some(true));
            return may_load && is_shared && self.is_early_within(value.pointer(), false, depth);
        }
        depth > 0
            && is_pure(value)
            && value.is_speculatable()
            && value.operands().all(|o| self.is_early_within(o, may_load, depth - 1))
    }
}

/// Where a lane loop goes when it has done all of its lanes.
pub fn after<'c>(finished: &Loop<'c>) -> Block<'c> {
    let mut next = finished.latch().expect("a latch").successors().into_iter();
    next.find(|&block| block != finished.header()).expect("the latch leaves")
}

/// The straight code from one loop to the next block with several predecessors, and that block. What does not
/// depend on the loops moves before `start`, where later code can still see what it is.
pub fn between<'c>(
    finished: &Loop<'c>,
    is_before: impl Fn(Value<'c>) -> bool,
    start: Value<'c>,
) -> Option<(Vec<Value<'c>>, Block<'c>)> {
    let (mut block, mut code) = (after(finished), Vec::new());
    while block.predecessors().len() == 1 {
        let [next] = block.successors()[..] else { return None };
        for instruction in block.instructions().into_iter().filter(|instruction| !instruction.is_terminator())
        {
            let is_plain = instruction.is_simple_access()
                && instruction.accessed_type().is_scalar()
                && instruction.pointer().ty() == instruction.ty().pointer();
            let is_free = is_pure(instruction) && instruction.is_speculatable();
            if is_free && instruction.operands().all(|operand| is_before(operand) && !code.contains(&operand))
            {
                instruction.move_before(start);
            } else if is_plain
                || is_free && instruction.ty().is_scalar()
                || instruction.is_phi()
                || instruction.calls_intrinsic(&HINTS)
            {
                code.push(instruction);
            } else {
                return None;
            }
        }
        block = next;
    }
    (block != after(finished)).then_some((code, block))
}
