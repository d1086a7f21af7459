//! Branches become masks, and a loop inside a lane loop runs until its last lane is done.

use super::{Mask, Widener};
use crate::lanes::loops::{Loop, condition};
use crate::lanes::obstacle::{Attempt, Obstacle};
use crate::lanes::operation::{any, widen};
use crate::llvm::{Block, Op, Value};
use inkwell::IntPredicate;
use itertools::Itertools;

impl<'c> Widener<'_, 'c> {
    /// Makes one iteration of a loop, for the lanes that enter it.
    pub(super) fn level(&mut self, this: &Loop<'c>, entering: Mask<'c>) -> Attempt<()> {
        let body = self.body();
        for &block in &this.blocks {
            if let Some(inner) = this.inner_with(block) {
                if block == inner.header() {
                    self.inner(inner)?;
                }
                continue;
            }
            let mask = if body.unconditional.contains(&block) { entering } else { self.arriving(block) };
            for instruction in
                block.instructions().into_iter().filter(|instruction| !instruction.is_terminator())
            {
                self.instruction(instruction, mask)?;
                self.carry_on(Some(instruction))?;
            }
            let (staying, leaving): (Vec<_>, Vec<_>) =
                block.successors().into_iter().unique().partition(|to| body.values.of.blocks.contains(to));
            if self.doubts.contains(&block.terminator()) {
                let leaves = self.leaves(block, &leaving, mask)?;
                self.rule_out(block.terminator(), leaves).map_err(|_| Obstacle::EarlyExit)?;
            }
            for &to in &staying {
                let taken = if staying.len() == 1 {
                    mask
                } else {
                    Some(self.goes(block, to).map(|goes| self.both(mask, goes))?)
                };
                self.edges.insert((block, to), taken);
            }
        }
        Ok(())
    }

    fn arriving(&self, block: Block<'c>) -> Mask<'c> {
        let edges = block.predecessors().into_iter().unique().map(|from| self.edges[&(from, block)]);
        edges.collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| self.either(a, b))
    }

    /// The lanes in which a block's terminator would take an edge.
    pub(super) fn goes(&mut self, from: Block<'c>, to: Block<'c>) -> Attempt<Value<'c>> {
        let (test, targets) = (self.get(condition(from).ok_or(Obstacle::Shape)?)?, from.successors());
        if from.terminator().op() == Some(Op::Br) {
            return Ok(if targets[0] == to { test } else { self.builder.not(test) });
        }
        // The default is taken where no other target's case is.
        let is_default = targets[0] == to;
        let cases = (1..targets.len())
            .filter(|&i| (targets[i] == to) != is_default)
            .map(|i| from.terminator().case(i));
        let like_test =
            |case| if test.ty().is_vector() { self.builder.splat(case, test.ty().lanes()) } else { case };
        let hit = cases
            .map(|case| self.builder.icmp(IntPredicate::EQ, test, like_test(case)))
            .reduce(|a, b| self.either(a, b));
        let hit = hit.unwrap_or(test.ty().integer(1).zero());
        Ok(if is_default { self.builder.not(hit) } else { hit })
    }

    fn alike(&self, a: Value<'c>, b: Value<'c>) -> [Value<'c>; 2] {
        let is_shared = !a.ty().is_vector() && !b.ty().is_vector();
        [a, b].map(|value| if is_shared { value } else { widen(&self.builder, value, self.body().lanes) })
    }

    /// A test may be poison where the mask is false, which a `select` hides and an `and` would not.
    pub(super) fn both(&self, mask: Mask<'c>, test: Value<'c>) -> Value<'c> {
        mask.map_or(test, |mask| {
            let [mask, test] = self.alike(mask, test);
            self.builder.select(mask, test, test.ty().zero())
        })
    }

    pub(super) fn either(&self, a: Value<'c>, b: Value<'c>) -> Value<'c> {
        let [a, b] = self.alike(a, b);
        self.builder.binary(Op::Or, a, b)
    }

    fn incoming(&mut self, phi: Value<'c>, from: Block<'c>) -> Attempt<Value<'c>> {
        match self.on_leaving.get(&(phi, from)) {
            Some(&value) => Ok(value),
            None => self.get(phi.incoming_from(from).ok_or(Obstacle::Shape)?),
        }
    }

    /// A phi that is not a header's picks by the edge that each lane took.
    pub(super) fn join(&mut self, phi: Value<'c>) -> Attempt<Value<'c>> {
        let mut joined = None;
        for from in phi.block().predecessors().into_iter().unique() {
            let value = self.incoming(phi, from)?;
            joined = Some(match (joined, self.edges[&(from, phi.block())]) {
                (Some(others), Some(mask)) => {
                    let [mask, value] = self.alike(mask, value);
                    let [value, others] = self.alike(value, others);
                    self.builder.select(mask, value, others)
                }
                _ => value,
            });
        }
        joined.ok_or(Obstacle::Shape)
    }

    fn inner(&mut self, this: &Loop<'c>) -> Attempt<()> {
        let (body, header) = (self.body(), this.header());
        let (from, latch) = this.entry().zip(this.latch()).ok_or(Obstacle::Shape)?;
        // A lane after one that leaves early might never finish.
        if self.doubts.iter().any(|doubt| doubt.is_terminator()) {
            return Err(Obstacle::EarlyExit);
        }
        self.flush()?;
        self.has_stored |= this.instructions().iter().any(|instruction| instruction.is_store());
        let diverges = this.blocks.iter().any(|block| body.is_varying(block.terminator()));
        let entering = self.edges[&(from, header)];
        let (all, none) =
            (header.terminator().ty().integer(1).ones(), header.terminator().ty().integer(1).zero());
        let spread = |this: &Self, value| widen(&this.builder, value, body.lanes);
        let exits = this.exits();
        let results = exits
            .iter()
            .flat_map(|&(from, to)| to.phis().into_iter().map(move |phi| (phi, from, to)))
            .collect_vec();

        // The phis' first values: the loop's own, and if lanes part ways, who runs, who left how, and with what.
        let mut starts: Vec<Value> =
            header.phis().into_iter().map(|phi| self.shaped(phi, phi.incoming_from(from))).try_collect()?;
        let own = starts.len();
        if diverges {
            starts.push(spread(self, entering.unwrap_or(all)));
            starts.extend(exits.iter().map(|_| spread(self, none)));
            starts.extend(results.iter().map(|(phi, ..)| spread(self, phi.ty().zero())));
        }
        let (before, top, after) = (self.builder.block(), self.block("inner"), self.block("inner.end"));
        match entering {
            Some(mask) => self.builder.branch(any(&self.builder, mask), top, after),
            None => self.builder.jump(top),
        };
        self.builder.continue_in(top);
        let phis = starts.iter().map(|start| self.builder.phi(start.ty())).collect_vec();
        phis.iter().zip(&starts).for_each(|(phi, &start)| phi.add_incoming(start, before));
        self.values.extend(header.phis().into_iter().zip(phis.iter().copied()));

        self.level(
            this,
            if diverges { Some(phis[own]) } else { entering.filter(|mask| mask.ty().is_vector()) },
        )?;
        self.flush()?;

        let mut nexts: Vec<Value> =
            header.phis().into_iter().map(|phi| self.shaped(phi, phi.incoming_from(latch))).try_collect()?;
        let again = self.edges[&(latch, header)].unwrap_or(all);
        let mut left = exits.iter().map(|exit| self.edges[exit].unwrap_or(all)).collect_vec();
        for &(phi, from, _) in &results {
            left.push(self.incoming(phi, from)?);
        }
        if diverges {
            let so_far = &phis[own + 1..];
            for (k, &(_, from, to)) in results.iter().enumerate().map(|(k, result)| (exits.len() + k, result))
            {
                left[k] = self.builder.select(
                    self.edges[&(from, to)].unwrap_or(all),
                    spread(self, left[k]),
                    so_far[k],
                );
            }
            (0..exits.len()).for_each(|k| left[k] = self.either(so_far[k], left[k]));
            nexts.extend([spread(self, again)].iter().chain(&left));
        }
        let bottom = self.builder.block();
        phis.iter().zip(nexts).for_each(|(phi, next)| phi.add_incoming(next, bottom));
        self.builder.branch(any(&self.builder, again), top, after);

        self.builder.continue_in(after);
        for value in left.iter_mut().filter(|_| entering.is_some()) {
            let merged = self.builder.phi(value.ty());
            merged.add_incoming(*value, bottom);
            merged.add_incoming(value.ty().zero(), before);
            *value = merged;
        }
        let is_only_way = exits.len() == 1;
        self.edges.extend(
            exits
                .iter()
                .zip(&left)
                .map(|(&exit, &mask)| (exit, if is_only_way { entering } else { Some(mask) })),
        );
        self.on_leaving
            .extend(results.iter().map(|&(phi, from, _)| (phi, from)).zip(left.split_off(exits.len())));
        Ok(())
    }

    /// A value for an inner loop's phi: a vector if the phi is one.
    fn shaped(&mut self, phi: Value<'c>, value: Option<Value<'c>>) -> Attempt<Value<'c>> {
        let value = value.ok_or(Obstacle::Shape)?;
        let made = if self.body().is_varying(phi) { self.wide(value)? } else { self.get(value)? };
        if made.ty().is_vector() == self.body().is_varying(phi) { Ok(made) } else { Err(Obstacle::Shape) }
    }
}
