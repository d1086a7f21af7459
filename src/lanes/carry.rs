//! Variables that pass from each lane to the next, other than counters and reductions.

use super::loops::{Loop, is_pure, spread};
use crate::llvm::{Op, Value};
use indexmap::IndexSet;
use itertools::Itertools;

#[derive(Clone, Copy)]
pub struct Carry<'c> {
    pub phi: Value<'c>,
    pub start: Value<'c>,
    /// Its value at the end of an iteration.
    pub next: Value<'c>,
    pub kind: Kind<'c>,
}

#[derive(Clone, Copy)]
pub enum Kind<'c> {
    /// What the lane before computed without it. That is known once `after` is, or from the start.
    Previous { after: Option<Value<'c>> },
    /// A running total of `after`.
    Total { after: Value<'c> },
    /// A record, such as a maximum or its position. The vector code takes it as unchanged, and leaves the lanes
    /// to the scalar loop if one would change it.
    Record,
}

impl<'c> Carry<'c> {
    pub fn of(this: &Loop<'c>, phi: Value<'c>) -> Option<Self> {
        let (start, next) = this.start_and_next(phi)?;
        let links = links(this, phi);
        let order = this.instructions();
        let comes_first = |source: Value<'c>, except: Option<Value<'c>>| {
            let is_user = |i: &Value<'c>| links.contains(i) && !this.is_header_phi(*i) && Some(*i) != except;
            order.iter().take_while(|i| !is_user(i)).contains(&source)
        };
        let kind = if !links.contains(&next) {
            // Through other such variables, as in `older = old; old = new`.
            let earlier =
                |&value: &Value<'c>| Some(this.is_header_phi(value).then(|| this.start_and_next(value))??.1);
            let source = std::iter::successors(Some(next), earlier)
                .take(order.len())
                .find(|&v| !this.is_header_phi(v))?;
            let after = (!is_counted(this, source, 8)).then_some(source);
            after.is_none_or(|after| comes_first(after, None)).then_some(Kind::Previous { after })?
        } else if matches!(next.op(), Some(Op::Add | Op::Xor)) {
            let after = next.operands().filter(|&operand| operand != phi).exactly_one().ok()?;
            let is_own = this.contains(after) && !this.is_header_phi(after) && !links.contains(&after);
            (is_own && comes_first(after, Some(next))).then_some(Kind::Total { after })?
        } else {
            // Later lanes run on a guess, so nothing that depends on it may fault, branch or be stored.
            let is_safe =
                links.iter().all(|&link| this.is_header_phi(link) || is_pure(link) && link.is_speculatable());
            (is_safe && is_record(this, phi, next)).then_some(Kind::Record)?
        };
        Some(Self { phi, start, next, kind })
    }
}

fn links<'c>(this: &Loop<'c>, phi: Value<'c>) -> IndexSet<Value<'c>> {
    spread([phi], |_, user| this.contains(user))
}

/// Whether it can be computed at any time, from a counter and from what the loop does not change.
fn is_counted<'c>(this: &Loop<'c>, value: Value<'c>, depth: u32) -> bool {
    let is_step = |next: Value<'c>| {
        matches!(next.op(), Some(Op::Add | Op::GetElementPtr))
            && next.operand(0) == value
            && next.operands().skip(1).all(Value::is_constant)
    };
    let are_operands = || value.operands().all(|operand| is_counted(this, operand, depth - 1));
    !this.contains(value)
        || this.is_header_phi(value) && this.start_and_next(value).is_some_and(|(_, next)| is_step(next))
        || depth > 0 && is_pure(value) && value.is_speculatable() && are_operands()
}

/// Whether it changes only when some record is broken, which gets rarer as the loops go on.
fn is_record<'c>(this: &Loop<'c>, phi: Value<'c>, next: Value<'c>) -> bool {
    let extremes = ["llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax", "llvm.min", "llvm.max"];
    let is_against_record = |test: Value<'c>| {
        let is_kept = |side: Value<'c>| this.is_header_phi(side) && !is_counted(this, side, 1);
        (test.is_icmp() || test.is_fcmp()) && test.operands().any(is_kept)
    };
    let chooses = next.op() == Some(Op::Select) && is_against_record(next.operand(0));
    next.operands().contains(&phi) && (chooses || next.calls_intrinsic(&extremes))
}
