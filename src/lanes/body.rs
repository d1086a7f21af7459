//! What is known about one lane loop before any code is made for it.

use super::carry::Carry;
use super::chain::Chain;
use super::evaluate::{Evaluator, either};
use super::libm::Libm;
use super::loops::{Loop, condition, spread};
use super::obstacle::{Attempt, Obstacle};
use crate::llvm::{Block, Layout, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Calls that only inform the optimizer, and are left out of the vector code.
pub const HINTS: [&str; 3] = ["llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.sideeffect"];

/// A lane loop, or the straight code between two, which counts as a loop with no blocks and one lane.
pub struct Body<'a, 'c> {
    pub values: Evaluator<'a, 'c>,
    pub lanes: usize,
    pub instructions: Vec<Value<'c>>,
    pub chains: Vec<Chain<'c>>,
    pub carries: Vec<Carry<'c>>,
    /// The blocks that run in every iteration of their own loop.
    pub unconditional: FxHashSet<Block<'c>>,
    /// For each lane, whether a block runs.
    runs: FxHashMap<Block<'c>, Vec<Option<bool>>>,
}

impl<'a, 'c> Body<'a, 'c> {
    pub fn straight(layout: Layout<'a>, none: &'a Loop<'c>, instructions: Vec<Value<'c>>) -> Self {
        let values = Evaluator::new(layout, none, FxHashSet::default());
        Self {
            values,
            lanes: 1,
            instructions,
            chains: Vec::new(),
            carries: Vec::new(),
            unconditional: FxHashSet::default(),
            runs: FxHashMap::default(),
        }
    }

    /// `None` if the trip count is not a constant after all.
    pub fn of(layout: Layout<'a>, this: &'a Loop<'c>) -> Option<(usize, Attempt<Self>)> {
        let values = Evaluator::new(layout, this, varying(this));
        let is_empty = this.instructions().iter().all(|i| i.is_phi() || i.is_terminator());
        let trip = values.trip().filter(|_| !is_empty)?;
        let body = Self { values, lanes: trip.count, ..Self::straight(layout, this, this.instructions()) };
        Some((
            trip.count,
            if this.latch() == Some(trip.exiting) { body.complete(layout) } else { Err(Obstacle::Shape) },
        ))
    }

    fn complete(mut self, layout: Layout) -> Attempt<Self> {
        let this = self.values.of;
        self.instructions.iter().try_for_each(|&instruction| check(layout, instruction))?;
        // `restrict` in a function that was inlined here holds within one iteration only.
        if self.instructions.iter().any(|instruction| instruction.calls_intrinsic(&[HINTS[1]])) {
            self.instructions.iter().for_each(|instruction| instruction.drop_alias_facts());
        }
        for level in [this].into_iter().chain(this.descendants()) {
            self.unconditional.extend(unconditional(level, std::ptr::eq(level, this))?);
        }
        if this.exits().iter().any(|&(from, _)| this.inner_with(from).is_some()) {
            return Err(Obstacle::EarlyExit);
        }
        for phi in this.header().phis() {
            if self.constants(phi).is_none() && self.values.induction(phi, true).is_none() {
                match Chain::of(this, phi) {
                    Ok(chain) => self.chains.push(chain),
                    Err(obstacle) => self.carries.push(Carry::of(this, phi).ok_or(obstacle)?),
                }
            }
        }
        for &block in &this.blocks {
            let runs = (0..self.lanes).map(|lane| self.decide(block, lane)).collect();
            self.runs.insert(block, runs);
        }
        Ok(self)
    }

    fn decide(&self, block: Block<'c>, lane: usize) -> Option<bool> {
        let this = self.values.of;
        if let Some(inner) = this.inner_with(block) {
            return self.runs(inner.entry()?, lane).filter(|&runs| !runs);
        }
        let taken = |from: Block<'c>| match (&from.successors()[..], this.inner_with(from)) {
            ([_], _) => Some(true),
            ([yes, no], None) if !this.blocks.contains(yes) || !this.blocks.contains(no) => Some(true),
            ([yes, no], None) if from.terminator().op() == Some(Op::Br) && yes != no => {
                Some(self.values.truth(condition(from)?, lane)? == (*yes == block))
            }
            _ => None,
        };
        let edges =
            block.predecessors().into_iter().map(|from| either(false, [self.runs(from, lane), taken(from)]));
        if self.unconditional.contains(&block) { Some(true) } else { either(true, edges) }
    }

    /// Whether a block runs in a lane, if that is known, given that no lane leaves early.
    pub fn runs(&self, block: Block<'c>, lane: usize) -> Option<bool> {
        self.runs.get(&block).map_or(Some(true), |lanes| lanes[lane])
    }

    /// Whether the count alone ends the loop.
    pub fn is_sure_to_finish(&self) -> bool {
        let test = self.values.of.latch().and_then(condition);
        test.is_some_and(|test| (0..self.lanes).all(|lane| self.values.truth(test, lane).is_some()))
    }

    pub fn is_carried(&self, value: Value<'c>) -> bool {
        self.carries.iter().any(|carry| carry.phi == value)
    }

    pub fn is_varying(&self, value: Value<'c>) -> bool {
        self.values.varying.contains(&value)
    }

    /// The value in each lane, if all are constants.
    pub fn constants(&self, value: Value<'c>) -> Option<Vec<Value<'c>>> {
        (0..self.lanes).map(|lane| self.values.constant(value, lane)).collect()
    }

    /// Whether the value is computed in a loop inside this one.
    pub fn is_nested(&self, value: Value<'c>) -> bool {
        value.is_instruction() && self.values.of.inner_with(value.block()).is_some()
    }
}

/// The values that may differ between lanes. Once lanes take different branches, any join may.
fn varying<'c>(this: &Loop<'c>) -> FxHashSet<Value<'c>> {
    let from = |seeds: Vec<Value<'c>>| {
        spread(seeds, |_, user| this.contains(user)).into_iter().collect::<FxHashSet<_>>()
    };
    let varying = from(this.header().phis());
    let is_choice = |block: Block| {
        this.inner_with(block).is_some()
            || block.successors().iter().filter(|b| this.blocks.contains(*b)).count() > 1
    };
    if !this.blocks.iter().any(|&block| is_choice(block) && varying.contains(&block.terminator())) {
        return varying;
    }
    let nested = this.descendants();
    from(
        this.instructions()
            .into_iter()
            .filter(|&i| i.is_phi() && !nested.iter().any(|l| l.is_header_phi(i)))
            .collect(),
    )
}

/// The blocks of one loop, outside its inner loops, that no edge jumps over.
fn unconditional<'c>(level: &Loop<'c>, ignore_exits: bool) -> Attempt<Vec<Block<'c>>> {
    level.entry().and(level.latch()).ok_or(Obstacle::Shape)?;
    let position =
        |block: Block<'c>| level.blocks.get_index_of(&level.inner_with(block).map_or(block, Loop::header));
    let mut edges = Vec::new();
    for (from, to) in
        level.blocks.iter().flat_map(|&from| from.successors().into_iter().map(move |to| (from, to)))
    {
        let start = position(from).expect("a block of the loop");
        match position(to) {
            None if ignore_exits => {}
            None | Some(0) => edges.push((start, usize::MAX)),
            Some(end) if end > start || end == start && level.inner_with(from).is_some() => {
                edges.push((start, end))
            }
            Some(_) => return Err(Obstacle::Shape),
        }
    }
    let is_passed_by = |at: usize| edges.iter().any(|&(start, end)| start < at && at < end);
    let own = level
        .blocks
        .iter()
        .enumerate()
        .filter(|&(at, &block)| level.inner_with(block).is_none() && !is_passed_by(at));
    Ok(own.map(|(_, &block)| block).collect())
}

/// Refuses an instruction that has no vector form.
fn check(layout: Layout, instruction: Value) -> Attempt<()> {
    let unsupported = |what| Err(Obstacle::Unsupported(what));
    let op = instruction.op().expect("an instruction");
    match op {
        _ if instruction.calls_intrinsic(&HINTS) || Libm::of(instruction).is_some() => return Ok(()),
        Op::Call if instruction.calls_intrinsic(&["llvm.lifetime", "llvm.stack"]) => {
            return unsupported("an array of its own");
        }
        Op::Call | Op::Invoke => match instruction.called_function() {
            Some(callee) if callee.is_elementwise() => {}
            Some(callee) => {
                let name = callee.name();
                let name =
                    name.strip_prefix("llvm.").and_then(|rest| rest.split(".p0").next()).unwrap_or(&name);
                return Err(Obstacle::Call(crate::symbol::readable(
                    name.split(".llspec.").next().unwrap_or(name),
                )));
            }
            None => return unsupported("an indirect call or inline assembly"),
        },
        Op::Load | Op::Store if !instruction.is_simple_access() => {
            return unsupported("a volatile or atomic access");
        }
        Op::AtomicRMW | Op::AtomicCmpXchg | Op::Fence => return unsupported("an atomic operation"),
        Op::Load | Op::Store => {
            let ty = instruction.accessed_type();
            if ty.is_scalar() && layout.bits(ty) != 8 * layout.size(ty)
                || instruction.pointer().ty() != ty.pointer()
            {
                return unsupported("an access of an odd size, or in another address space");
            }
        }
        Op::Br
        | Op::Switch
        | Op::Phi
        | Op::Select
        | Op::ICmp
        | Op::FCmp
        | Op::FNeg
        | Op::Freeze
        | Op::GetElementPtr => {}
        _ if instruction.is_binary() || instruction.is_cast() => {}
        _ => return unsupported("an operation on vectors or structs"),
    }
    let values = instruction.operands().filter(|operand| !operand.is_block()).chain([instruction]);
    match values.map(Value::ty).all(|ty| ty.is_scalar() || ty.is_void()) {
        true => Ok(()),
        false => unsupported("an operation on vectors, structs or long doubles"),
    }
}
