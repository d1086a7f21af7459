//! The vector code for variables that pass from each lane to the next.

use super::Widener;
use crate::lanes::carry::{Carry, Kind};
use crate::lanes::obstacle::{Attempt, Obstacle};
use crate::llvm::{Op, Value};
use inkwell::IntPredicate::NE;
use itertools::Itertools;

impl<'c> Widener<'_, 'c> {
    /// Makes the variables that were waiting for this instruction, or for none.
    pub(super) fn carry_on(&mut self, made: Option<Value<'c>>) -> Attempt<()> {
        for &carry in &self.body().carries {
            match carry.kind {
                Kind::Previous { after } if after == made => self.shift(carry)?,
                Kind::Total { after } if Some(after) == made => self.total(carry, after)?,
                Kind::Record if made.is_none() => {
                    let start = self.get(carry.start).map(|start| self.builder.freeze(start))?;
                    self.values.insert(carry.phi, self.builder.splat(start, self.body().lanes));
                }
                Kind::Record if made == Some(carry.next) => self.confirm(carry)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Moves the lanes up, and fills the first from another vector.
    fn raised(&self, vector: Value<'c>, by: usize, fill: Value<'c>) -> Value<'c> {
        let lanes = self.body().lanes;
        let picks = (0..lanes).map(|lane| lane.checked_sub(by).or(Some(lanes + lane))).collect_vec();
        self.builder.shuffle(vector, fill, &picks)
    }

    fn shift(&mut self, carry: Carry<'c>) -> Attempt<()> {
        let is_newer =
            |other: &&Carry<'c>| other.phi == carry.next && matches!(other.kind, Kind::Previous { .. });
        if let Some(&newer) = self.body().carries.iter().find(is_newer) {
            self.shift(newer)?;
        }
        let (start, next) = (self.wide(carry.start)?, self.wide(carry.next)?);
        self.values.insert(carry.phi, self.raised(next, 1, start));
        Ok(())
    }

    fn total(&mut self, carry: Carry<'c>, terms: Value<'c>) -> Attempt<()> {
        let (op, mut sums) = (carry.next.op().expect("an operation"), self.wide(terms)?);
        for by in (0..).map(|step| 1 << step).take_while(|&by| by < self.body().lanes) {
            sums = self.builder.binary(op, sums, self.raised(sums, by, sums.ty().zero()));
        }
        let start = self.wide(carry.start)?;
        self.values.insert(carry.next, self.builder.binary(op, sums, start));
        self.shift(carry)
    }

    /// Goes to the scalar loop if a lane changes the record.
    fn confirm(&mut self, Carry { phi, next, .. }: Carry<'c>) -> Attempt<()> {
        let old = self.values[&phi];
        let changes = if next.op() == Some(Op::Select) {
            let test = self.get(next.operand(0))?;
            if next.operand(1) == phi { self.builder.not(test) } else { test }
        } else {
            let bits = phi.ty().integer(self.layout.bits(phi.ty()) as u32).vector(self.body().lanes);
            let [old, new] = [old, self.wide(next)?].map(|value| self.builder.cast(Op::BitCast, value, bits));
            self.builder.icmp(NE, old, new)
        };
        self.values.insert(next, old);
        self.rule_out(phi, changes).map_err(|_| Obstacle::Carried)
    }
}
