//! Runs a loop at build time, one iteration at a time, as far as its values are known.

use super::form::{Form, Term};
use super::loops::{Loop, condition, is_pure};
use super::marker;
use crate::llvm::{Block, Layout, Op, Value};
use inkwell::IntPredicate::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// The most iterations that become one vector.
pub const MAX_LANES: usize = 256;
/// How deep a form looks into the code before the loop.
const DEPTH: u32 = 24;

pub struct Evaluator<'a, 'c> {
    pub of: &'a Loop<'c>,
    /// The values that may differ from one iteration to the next.
    pub varying: FxHashSet<Value<'c>>,
    layout: Layout<'a>,
    /// Whether the loops around this one are taken to be in their first iteration.
    at_first: bool,
    /// Whether a bound that has a constant cap is taken to reach it.
    reaches_caps: bool,
    constants: RefCell<FxHashMap<(Value<'c>, usize), Option<Value<'c>>>>,
    forms: RefCell<FxHashMap<(Value<'c>, usize, bool), Form<'c>>>,
}

/// How a loop ends.
#[derive(Clone, Copy)]
pub struct Trip<'c> {
    /// The number of times that the header runs, at most.
    pub count: usize,
    /// The block that leaves.
    pub exiting: Block<'c>,
}

impl<'a, 'c> Evaluator<'a, 'c> {
    pub fn new(layout: Layout<'a>, of: &'a Loop<'c>, varying: FxHashSet<Value<'c>>) -> Self {
        Self {
            of,
            varying,
            layout,
            at_first: false,
            reaches_caps: true,
            constants: RefCell::default(),
            forms: RefCell::default(),
        }
    }

    /// The trip count of any loop, if it is a small constant.
    pub fn trip_of(layout: Layout<'a>, of: &'a Loop<'c>, at_first: bool) -> Option<Trip<'c>> {
        Self {
            at_first,
            reaches_caps: at_first,
            ..Self::new(layout, of, of.instructions().into_iter().collect())
        }
        .trip()
    }

    /// Where counting may wrap, this is the count if it does not.
    pub fn trip(&self) -> Option<Trip<'c>> {
        let is_own =
            |from: Block<'c>| self.of.inner_with(from).is_none() && from.terminator().op() == Some(Op::Br);
        let exits: Vec<_> = self.of.exits().into_iter().filter(|&(from, _)| is_own(from)).collect();
        let leaves = |(from, to): (Block<'c>, Block<'c>), lane| {
            Some(self.guess(condition(from)?, lane)? == (from.successors()[0] == to))
        };
        // Only a test that the first iterations all make can count them.
        let counts =
            |exit: &(Block<'c>, Block<'c>)| condition(exit.0).is_some_and(|test| self.may_be_known(test));
        let exits: Vec<_> = exits.into_iter().filter(counts).collect();
        (0..=MAX_LANES).take_while(|_| !exits.is_empty()).find_map(|lane| {
            let &(exiting, _) = exits.iter().find(|&&exit| leaves(exit, lane) == Some(true))?;
            Some(Trip { count: lane + 1, exiting })
        })
    }

    fn may_be_known(&self, test: Value<'c>) -> bool {
        match logic(test) {
            Some((_, parts)) => parts.into_iter().any(|part| self.may_be_known(part)),
            None => self.guess(test, 0).is_some(),
        }
    }

    fn guess(&self, test: Value<'c>, lane: usize) -> Option<bool> {
        match logic(test) {
            Some((decides, parts)) => either(decides, parts.map(|part| self.guess(part, lane))),
            None => self.truth(test, lane).or_else(|| self.compare(test, lane, true)),
        }
    }

    pub fn truth(&self, test: Value<'c>, lane: usize) -> Option<bool> {
        self.constant(test, lane)?.unsigned().map(|bit| bit != 0)
    }

    /// The value in one iteration, if it is a constant.
    pub fn constant(&self, value: Value<'c>, lane: usize) -> Option<Value<'c>> {
        if !value.is_instruction() {
            return value.is_constant().then_some(value);
        }
        let key = (value, if self.varying.contains(&value) { lane } else { 0 });
        if let Some(&known) = self.constants.borrow().get(&key) {
            return known;
        }
        self.constants.borrow_mut().insert(key, None);
        let found = self.fold(value, key.1);
        self.constants.borrow_mut().insert(key, found);
        found
    }

    fn fold(&self, value: Value<'c>, lane: usize) -> Option<Value<'c>> {
        if self.of.is_header_phi(value) {
            let (start, next) = self.of.start_and_next(value)?;
            return if lane == 0 { self.constant(start, 0) } else { self.constant(next, lane - 1) };
        }
        if value.is_phi() {
            let is_first = self.at_first && !self.of.contains(value) || value.operand_count() == 1;
            return value.operands().filter(|_| is_first).find_map(|incoming| self.constant(incoming, lane));
        }
        if let Some(count) = marker::count(value) {
            return Some(count);
        }
        if !(is_pure(value) || value.is_load() && value.is_simple_access()) {
            return None;
        }
        let operands: Vec<Value> = value.operands().map(|o| self.constant(o, lane).unwrap_or(o)).collect();
        let is_new =
            !value.operands().eq(operands.iter().copied()) || operands.iter().all(|o| o.is_constant());
        let folded =
            is_new.then(|| value.simplified(&operands)).flatten().filter(|folded| folded.is_constant());
        folded.or_else(|| self.compare(value, lane, false).map(|holds| value.ty().constant(holds.into())))
    }

    /// Decides a comparison of two values that are a constant apart.
    fn compare(&self, test: Value<'c>, lane: usize, ignore_wrap: bool) -> Option<bool> {
        if !test.is_icmp() || !test.ty().is_integer() || !self.of.contains(test) {
            return None;
        }
        let (predicate, ty) = (test.int_predicate(), test.operand(0).ty());
        let side =
            |position| self.form(test.operand(position), lane, matches!(predicate, SLT | SLE | SGT | SGE));
        let difference = side(0).plus(&side(1), -1);
        let apart = if ignore_wrap && self.reaches_caps {
            self.at_most(difference.clone())
        } else {
            difference.clone()
        }
        .as_constant()?;
        let is_trusted = ignore_wrap || !difference.may_wrap && apart.unsigned_abs() < 1 << 31;
        match predicate {
            EQ | NE => Some((apart.trailing_zeros() as u64 >= self.layout.bits(ty)) == (predicate == EQ)),
            ULT | SLT => is_trusted.then_some(apart < 0),
            ULE | SLE => is_trusted.then_some(apart <= 0),
            UGT | SGT => is_trusted.then_some(apart > 0),
            UGE | SGE => is_trusted.then_some(apart >= 0),
        }
    }

    /// Takes each `min(rest, lanes)` to be `lanes`, as it is in all but the last chunk.
    fn at_most(&self, form: Form<'c>) -> Form<'c> {
        let settle = |form: Form<'c>, (term, factor): (Term<'c>, i64)| match self.cap(term.value, 4) {
            Some(cap) => {
                form.plus(&Form::opaque(term.value, term.signed), -factor).plus(&Form::constant(cap), factor)
            }
            None => form,
        };
        form.terms.clone().into_iter().fold(form, settle)
    }

    fn cap(&self, value: Value<'c>, depth: u32) -> Option<i64> {
        let is_minimum = depth > 0 && value.calls_intrinsic(&["llvm.umin", "llvm.smin"]);
        let cap = |side| self.constant(side, 0).map_or_else(|| self.cap(side, depth - 1), Value::signed);
        is_minimum.then(|| value.arguments().into_iter().filter_map(cap).filter(|&cap| cap > 0).min())?
    }

    /// The value in one iteration, read as signed or not.
    pub fn form(&self, value: Value<'c>, lane: usize, signed: bool) -> Form<'c> {
        self.form_within(value, lane, signed, DEPTH)
    }

    fn form_within(&self, value: Value<'c>, lane: usize, signed: bool, depth: u32) -> Form<'c> {
        let is_varying = self.varying.contains(&value);
        let key = (value, if is_varying { lane } else { 0 }, signed);
        if let Some(known) = self.forms.borrow().get(&key) {
            return known.clone();
        }
        let constant = self.constant(value, lane).filter(|_| value.ty().is_integer());
        let number =
            constant.and_then(|c| if signed { c.signed() } else { c.unsigned().map(|number| number as i64) });
        // Each varying term costs an extraction in every lane, so two are worse than their sum.
        let is_simple = |form: &Form| {
            value.ty().is_pointer()
                || form.terms.iter().filter(|(t, _)| self.varying.contains(&t.value)).count() < 2
        };
        let form = match number {
            // The top bit of a 64-bit constant is a sign here.
            Some(number) => Form::constant(number).wrapping(!signed && number < 0),
            None if depth == 0 || self.layout.bits(value.ty()) > 64 => Form::opaque(value, signed),
            None => self
                .expand(value, lane, signed, depth - 1)
                .filter(is_simple)
                .unwrap_or_else(|| Form::opaque(value, signed)),
        };
        self.forms.borrow_mut().insert(key, form.clone());
        form
    }

    fn expand(&self, value: Value<'c>, lane: usize, signed: bool, depth: u32) -> Option<Form<'c>> {
        let operand = |position| self.form_within(value.operand(position), lane, signed, depth);
        let wraps = !value.is_exact(signed);
        // Adding a "large" constant in a way that wraps is subtracting a small one.
        let addend = |position| {
            if wraps {
                self.form_within(value.operand(position), lane, true, depth).as_constant()
            } else {
                None
            }
        };
        let addend = |position| addend(position).map_or_else(|| operand(position), Form::constant);
        let scaled = |position, factor| Form::default().plus(&operand(position), factor).wrapping(wraps);
        match value.op()? {
            Op::Add => Some(addend(0).plus(&addend(1), 1).wrapping(wraps)),
            Op::Or if !wraps => Some(operand(0).plus(&operand(1), 1)),
            Op::Sub => Some(operand(0).plus(&addend(1), -1).wrapping(wraps)),
            Op::Mul => addend(1)
                .as_constant()
                .map(|by| scaled(0, by))
                .or_else(|| Some(scaled(1, addend(0).as_constant()?))),
            Op::Shl => Some(scaled(
                0,
                1i64.checked_shl(self.constant(value.operand(1), lane)?.unsigned()?.try_into().ok()?)?,
            )),
            Op::Trunc if value.operand(0).ty().width() <= 64 => Some(operand(0).wrapping(wraps)),
            Op::ZExt => self.extended(value.operand(0), lane, false, depth),
            Op::SExt => Some(self.extended(value.operand(0), lane, true, depth)?.wrapping(!signed)),
            Op::GetElementPtr if value.ty().is_pointer() => self.address(value, lane, depth),
            Op::Phi if self.of.is_header_phi(value) => {
                let (start, next) = self.of.start_and_next(value)?;
                let first = self.form_within(start, 0, signed, depth);
                // A term that varies would stand for its value in the wrong lane.
                let is_fixed =
                    |form: &Form<'c>| !form.terms.iter().any(|(t, _)| self.varying.contains(&t.value));
                let previous = |lane| Some(self.form_within(next, lane, signed, depth)).filter(is_fixed);
                match self.induction(value, signed) {
                    Some((_, step)) => Some(first.plus(&step, lane as i64)),
                    None => previous(lane.saturating_sub(1)).map(|form| if lane == 0 { first } else { form }),
                }
            }
            _ => None,
        }
    }

    /// A narrow value, extended. Where 32 bits may wrap, this assumes that they do not.
    fn extended(&self, narrow: Value<'c>, lane: usize, signed: bool, depth: u32) -> Option<Form<'c>> {
        let mut form = self.form_within(narrow, lane, signed, depth);
        if form.may_wrap && narrow.ty().width() < 64 {
            let is_checkable = form.terms.iter().all(|(term, _)| !self.varying.contains(&term.value));
            if narrow.ty().width() != 32 || !is_checkable || !self.varying.contains(&narrow) {
                let is_exact =
                    matches!(narrow.op(), Some(Op::Or | Op::Add)) && narrow.is_exact(signed) && depth > 0;
                return Some(match is_exact.then(|| narrow.operand(1).signed()).flatten() {
                    Some(more @ 0..) => self
                        .extended(narrow.operand(0), lane, signed, depth - 1)?
                        .plus(&Form::constant(more), 1),
                    _ => Form::opaque(narrow, signed),
                });
            }
            form.assumes.push((Form { terms: form.terms.clone(), ..Form::constant(form.offset) }, signed));
        }
        Some(Form { may_wrap: false, ..form })
    }

    /// An address is taken not to wrap.
    fn address(&self, address: Value<'c>, lane: usize, depth: u32) -> Option<Form<'c>> {
        let mut form = self.form_within(address.operand(0), lane, true, depth);
        let mut ty = address.indexed_type();
        for (level, index) in address.operands().skip(1).enumerate() {
            if level > 0 && ty.is_struct() {
                let field = index.unsigned()? as usize;
                form = form.plus(&Form::constant(self.layout.offset(ty, field) as i64), 1);
                ty = ty.members()[field];
                continue;
            }
            ty = if level > 0 { ty.element() } else { ty };
            if ty.is_scalable() || index.ty().width() > 64 {
                return None;
            }
            form = form.plus(&self.extended(index, lane, true, depth)?, self.layout.size(ty) as i64);
        }
        Some(form)
    }

    /// The start and the step of a header phi that changes by the same amount in each iteration.
    pub fn induction(&self, phi: Value<'c>, signed: bool) -> Option<(Value<'c>, Form<'c>)> {
        let (start, next) = self.of.start_and_next(phi)?;
        let is_step =
            matches!(next.op(), Some(Op::Add | Op::Sub | Op::GetElementPtr)) && next.operand_count() == 2;
        let position = next
            .operands()
            .position(|operand| operand == phi)
            .filter(|&p| is_step && (p == 0 || next.op() == Some(Op::Add)))?;
        let by = next.operand(1 - position);
        if self.of.contains(by) || !by.ty().is_integer() || by.ty().width() > 64 {
            return None;
        }
        let step = match next.op()? {
            Op::GetElementPtr => Form::default()
                .plus(&self.extended(by, 0, true, DEPTH)?, self.layout.size(next.indexed_type()) as i64),
            op => {
                let wraps = !next.is_exact(signed);
                Form::default()
                    .plus(&self.form(by, 0, signed || wraps), if op == Op::Sub { -1 } else { 1 })
                    .wrapping(wraps)
            }
        };
        Some((start, step))
    }
}

/// The parts of an `&&` or an `||`, and the value of either that decides the whole.
pub fn logic(test: Value) -> Option<(bool, [Value; 2])> {
    if !test.is_instruction() || test.ty() != test.ty().integer(1) {
        return None;
    }
    match test.op()? {
        Op::And => Some((false, [test.operand(0), test.operand(1)])),
        Op::Or => Some((true, [test.operand(0), test.operand(1)])),
        Op::Select if test.operand(2).unsigned() == Some(0) => {
            Some((false, [test.operand(0), test.operand(1)]))
        }
        Op::Select if test.operand(1).unsigned() == Some(1) => {
            Some((true, [test.operand(0), test.operand(2)]))
        }
        _ => None,
    }
}

/// `||` of what is known if `decides` is true, and `&&` if it is false.
pub fn either(decides: bool, parts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let rank = |part: &Option<bool>| (*part == Some(decides), part.is_none());
    parts.into_iter().max_by_key(rank).unwrap_or(Some(!decides))
}

/// The pointer that an address is a constant distance from, and that distance.
pub fn fixed_address<'c>(layout: Layout, address: Value<'c>) -> Option<(Value<'c>, i64)> {
    let form = Evaluator::new(layout, &Loop::default(), FxHashSet::default()).form(address, 0, true);
    (form.terms.len() == 1).then(|| (form.terms[0].0.value, form.offset))
}

/// How far an integer or an address is past another, if that is always the same.
pub fn distance<'c>(layout: Layout, from: Value<'c>, to: Value<'c>) -> Option<i64> {
    let outside = Loop::default();
    let evaluator = Evaluator::new(layout, &outside, FxHashSet::default());
    let has_form =
        from.ty() == to.ty() && (to.ty().is_pointer() || to.ty().is_integer() && to.ty().width() <= 64);
    has_form.then(|| evaluator.form(to, 0, true).plus(&evaluator.form(from, 0, true), -1).as_constant())?
}
