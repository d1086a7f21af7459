//! The run-time tests that choose between the vector code and the scalar loops.

use super::{Mask, Widener};
use crate::lanes::access::{Spread, hull};
use crate::lanes::body::Body;
use crate::lanes::carry::Kind;
use crate::lanes::evaluate::logic;
use crate::lanes::form::Form;
use crate::lanes::libm::Libm;
use crate::lanes::loops::condition;
use crate::lanes::obstacle::{Attempt, Obstacle};
use crate::lanes::operation::{any, widen};
use crate::llvm::{Block, Op, Value};
use inkwell::IntPredicate::{self, *};
use itertools::Itertools;
use std::ops::Range;

/// The smallest page of any supported system.
const PAGE: i64 = 4096;

impl<'c> Widener<'_, 'c> {
    /// Goes to the scalar loops if this is true in any lane. `doubt` is the instruction that is then settled.
    pub(super) fn rule_out(&mut self, doubt: Value<'c>, trouble: Value<'c>) -> Attempt<()> {
        self.doubts.remove(&doubt);
        if self.has_stored && !trouble.is_null() {
            return Err(Obstacle::Overlap);
        }
        self.bail_if([trouble]);
        Ok(())
    }

    /// A test may look at values that the program would never use, so it may be poison.
    fn bail_if(&mut self, troubles: impl IntoIterator<Item = Value<'c>>) {
        for trouble in troubles.into_iter().filter(|trouble| !trouble.is_null()) {
            let trouble = any(&self.builder, self.builder.freeze(trouble));

            let next = self.block("lanes");
            self.builder.branch(self.rarely(trouble), self.fallback, next);
            self.builder.continue_in(next);
        }
    }

    pub(super) fn rarely(&self, test: Value<'c>) -> Value<'c> {
        self.builder.intrinsic("llvm.expect", &[test.ty()], &[test, test.ty().zero()])
    }

    /// Makes each test that can be made before the loops, and notes the others.
    pub(super) fn test_ahead(&mut self) -> Attempt<()> {
        let run = self.run;
        for (position, body) in run.bodies.iter().enumerate() {
            self.position = position;
            for (from, to) in body.values.of.exits() {
                let (test, leaves_if) = (condition(from).ok_or(Obstacle::Shape)?, from.successors()[0] == to);
                let is_branch = from.terminator().op() == Some(Op::Br);
                if !(is_branch && body.unconditional.contains(&from) && run.is_early(test, false)) {
                    self.doubts.insert(from.terminator());
                    continue;
                }
                let staying = body.lanes - usize::from(body.values.of.latch() == Some(from));
                let troubles = [
                    self.is_ever(body, test, leaves_if, 0..staying)?,
                    self.is_ever(body, test, !leaves_if, staying..body.lanes)?,
                ];
                self.bail_if(troubles);
            }
            self.doubts.extend(
                body.instructions.iter().filter(|&&call| position % 2 == 0 && Libm::of(call).is_some()),
            );
            self.doubts.extend(body.carries.iter().filter(|c| matches!(c.kind, Kind::Record)).map(|c| c.phi));
        }
        let mut assumed = Vec::new();
        for access in &self.overlaps.accesses {
            match access
                .assumes
                .iter()
                .flat_map(|(form, _)| &form.terms)
                .all(|(term, _)| run.is_early(term.value, false))
            {
                true => assumed.extend(access.assumes.iter().cloned()),
                false => _ = self.doubts.insert(access.instruction),
            }
        }
        let wraps = self.wraps(&assumed)?;
        self.bail_if(wraps);
        for test in 0..self.overlaps.tests.len() {
            let ([a, b], may_coincide) =
                (self.overlaps.tests[test].accesses, self.overlaps.tests[test].may_coincide);
            self.position = self.overlaps.accesses[b].body;
            let trouble = if a == b {
                self.crowds(a, self.overlaps.extent(a))?
            } else {
                self.overlap(a, b, may_coincide)?
            };
            self.bail_if([trouble]);
        }
        self.doubts.extend(
            self.overlaps.late_tests.iter().map(|&(load, _)| self.overlaps.accesses[load].instruction),
        );
        Ok(())
    }

    /// Makes the tests that had to wait for an access's address.
    pub(super) fn test_late(&mut self, access: usize, mask: Mask<'c>) -> Attempt<()> {
        let instruction = self.overlaps.accesses[access].instruction;
        if !self.doubts.contains(&instruction) {
            return Ok(());
        }
        let mut troubles = self.wraps(&self.overlaps.accesses[access].assumes.clone())?;
        let stores = self
            .overlaps
            .late_tests
            .iter()
            .filter(|&&(load, _)| load == access)
            .map(|&(_, store)| store)
            .collect_vec();
        for &store in stores
            .iter()
            .filter(|&&a| stores.iter().find(|&&b| self.overlaps.are_kin(a, b)) == Some(&a))
            .collect_vec()
        {
            let kin = stores.iter().filter(|&&other| self.overlaps.are_kin(store, other));
            let (start, length, backwards) =
                self.span(store, hull(kin.map(|&other| self.overlaps.accesses[other].extent())))?;
            let (extent, size) =
                (self.overlaps.accesses[access].extent(), self.overlaps.accesses[access].size);
            let (loaded, size) = match self.overlaps.accesses[access].family.spread {
                Spread::Block => (self.address(access, 0, extent.start)?, extent.end - extent.start),
                _ => (self.addresses(access)?, size),
            };
            troubles.extend([backwards, self.meet((start, length), (loaded, self.word().constant(size)))]);
        }
        let trouble = troubles.into_iter().fold(self.never(), |a, b| self.either(a, b));
        self.rule_out(instruction, self.both(mask, trouble))
    }

    /// A lane after one that leaves early may hold a divisor that traps.
    pub(super) fn test_divisor(&mut self, instruction: Value<'c>, mask: Mask<'c>) -> Attempt<()> {
        let this = self.body().values.of;
        let may_leave = self.doubts.iter().any(|&doubt| doubt.is_terminator() && this.contains(doubt));
        if !may_leave || !instruction.is_binary() || instruction.is_speculatable() {
            return Ok(());
        }
        let divisor = self.get(instruction.operand(1))?;
        let mut traps = self.builder.icmp(EQ, divisor, divisor.ty().zero());
        if matches!(instruction.op(), Some(Op::SDiv | Op::SRem)) {
            traps = self.either(traps, self.builder.icmp(EQ, divisor, divisor.ty().ones()));
        }
        self.rule_out(instruction, self.both(mask, traps)).map_err(|_| Obstacle::EarlyExit)
    }

    fn never(&self) -> Value<'c> {
        self.word().integer(1).zero()
    }

    /// The lanes in which a block leaves the loop, when it should not or the other way round.
    pub(super) fn leaves(
        &mut self,
        from: Block<'c>,
        targets: &[Block<'c>],
        mask: Mask<'c>,
    ) -> Attempt<Value<'c>> {
        let (lanes, mut leaves) = (self.body().lanes, self.never());
        for &to in targets {
            leaves = self.goes(from, to).map(|goes| self.either(leaves, goes))?;
        }
        if self.body().values.of.latch() == Some(from) {
            let is_last =
                (0..lanes).map(|lane| self.never().ty().constant((lane + 1 == lanes).into())).collect_vec();
            leaves =
                self.builder.binary(Op::Xor, widen(&self.builder, leaves, lanes), Value::vector(&is_last));
        }
        Ok(self.both(mask, leaves))
    }

    /// Whether a test has the `wanted` result in any of these lanes, or at least may have.
    fn is_ever(
        &mut self,
        body: &Body<'_, 'c>,
        test: Value<'c>,
        wanted: bool,
        lanes: Range<usize>,
    ) -> Attempt<Value<'c>> {
        if lanes.clone().all(|lane| body.values.truth(test, lane) == Some(!wanted)) {
            return Ok(self.never());
        }
        if let Some((_, [a, b])) = logic(test).filter(|&(decides, _)| decides == wanted) {
            let parts =
                [self.is_ever(body, a, wanted, lanes.clone())?, self.is_ever(body, b, wanted, lanes)?];
            let [a, b] = parts.map(|part| any(&self.builder, self.builder.freeze(part)));
            return Ok(self.either(a, b));
        }
        if let Some(trouble) = self.is_ever_at_the_ends(body, test, wanted, lanes.clone())? {
            return Ok(trouble);
        }
        let made = self.get(test)?;
        let made = if wanted { made } else { self.builder.not(made) };
        Ok(if made.ty().is_vector() { self.builder.permute(made, lanes.map(Some)) } else { made })
    }

    /// A bounds check on a counter holds in every lane if it holds for the least and the greatest.
    fn is_ever_at_the_ends(
        &mut self,
        body: &Body<'_, 'c>,
        test: Value<'c>,
        wanted: bool,
        lanes: Range<usize>,
    ) -> Attempt<Option<Value<'c>>> {
        let sides = test.operands().filter(|_| test.is_icmp());
        let Ok((side, counter)) = sides.enumerate().filter(|&(_, side)| body.is_varying(side)).exactly_one()
        else {
            return Ok(None);
        };
        if self.layout.bits(counter.ty()) > 64 {
            return Ok(None);
        }
        let predicate: IntPredicate = test.int_predicate();
        let signed = matches!(predicate, SLT | SLE | SGT | SGE);
        let forms = lanes.map(|lane| (lane, body.values.form(counter, lane, signed))).collect_vec();
        let is_plain = |form: &Form<'c>| {
            form.assumes.is_empty()
                && form.has_terms_of(&forms[0].1)
                && !form.terms.iter().any(|(t, _)| body.is_varying(t.value))
        };
        let Some((least, greatest)) = forms.iter().minmax_by_key(|(_, form)| form.offset).into_option()
        else {
            return Ok(None);
        };
        let span = greatest.1.offset.wrapping_sub(least.1.offset) as u64;
        let is_narrow = span.checked_shr(self.layout.bits(counter.ty()) as u32 - 1) == Some(0);
        let avoids_one = matches!(predicate, EQ | NE) && (predicate == EQ) == wanted;
        if !forms.iter().all(|(_, form)| is_plain(form))
            || !is_narrow
            || matches!(predicate, EQ | NE) && !avoids_one
        {
            return Ok(None);
        }
        let ends = [self.in_lane(body, counter, least.0)?, self.in_lane(body, counter, greatest.0)?];
        let (bound, builder) = (self.get(test.operand(1 - side))?, &self.builder);
        let wraps = builder.icmp(if signed { SGT } else { UGT }, ends[0], ends[1]);
        let is_wanted = |end| {
            let holds = if side == 0 {
                builder.icmp(predicate, end, bound)
            } else {
                builder.icmp(predicate, bound, end)
            };
            if wanted { holds } else { builder.not(holds) }
        };
        let found = match avoids_one {
            true => {
                builder.binary(Op::And, builder.icmp(ULE, ends[0], bound), builder.icmp(ULE, bound, ends[1]))
            }
            false => self.either(is_wanted(ends[0]), is_wanted(ends[1])),
        };
        Ok(Some(self.either(wraps, found)))
    }

    /// For each set of sums with the same terms, whether one of them is past 32 bits.
    fn wraps(&mut self, assumed: &[(Form<'c>, bool)]) -> Attempt<Vec<Value<'c>>> {
        let mut ranges: Vec<(&Form, bool, i64, i64)> = Vec::new();
        for (form, signed) in assumed {
            match ranges.iter_mut().find(|known| known.0.has_terms_of(form) && known.1 == *signed) {
                Some((.., low, high)) => (*low, *high) = (form.offset.min(*low), form.offset.max(*high)),
                None => ranges.push((form, *signed, form.offset, form.offset)),
            }
        }
        let wraps = |(form, signed, low, high): (&Form<'c>, bool, i64, i64)| {
            let lowest = self.sum(&form.terms, low.wrapping_add(i64::from(signed) << 31), 0)?;
            let room = (1i64 << 32).saturating_sub(high.saturating_sub(low)).max(0);
            Ok(self.builder.icmp(UGE, lowest, self.word().constant(room)))
        };
        ranges.into_iter().map(wraps).collect()
    }

    /// Whether a strided family fails to move forward by more than this extent from each lane to the next.
    fn crowds(&mut self, access: usize, extent: Range<i64>) -> Attempt<Value<'c>> {
        let strides = self.overlaps.accesses[access].family.strides();
        let lanes = strides.first().map_or(0, |(_, factors)| factors.len());
        let step = |lane: usize| {
            strides
                .iter()
                .map(|(term, factors)| (*term, factors[lane].wrapping_sub(factors[lane - 1])))
                .collect_vec()
        };
        let mut trouble = self.never();
        for terms in (1..lanes).map(step).unique().collect_vec() {
            let gap = self.sum(&terms, extent.start - extent.end, 0)?;
            trouble = self.either(trouble, self.builder.icmp(UGE, gap, self.word().constant(1 << 48)));
        }
        Ok(trouble)
    }

    /// The first byte and the length of these offsets over all lanes, and whether that is not so because the
    /// lanes go backwards.
    fn span(&mut self, access: usize, extent: Range<i64>) -> Attempt<(Value<'c>, Value<'c>, Value<'c>)> {
        let strides = self.overlaps.accesses[access].family.strides();
        let across = strides
            .iter()
            .map(|(term, factors)| (*term, factors[factors.len() - 1].wrapping_sub(factors[0])))
            .collect_vec();
        Ok((
            self.address(access, 0, extent.start)?,
            self.sum(&across, extent.end - extent.start, 0)?,
            self.crowds(access, 0..0)?,
        ))
    }

    /// Whether two ranges, each a start and a length, share a byte. The second's start may be a vector.
    fn meet(
        &self,
        (a, a_length): (Value<'c>, Value<'c>),
        (b, b_length): (Value<'c>, Value<'c>),
    ) -> Value<'c> {
        let (builder, word) = (&self.builder, self.word());
        let like_b = |value| if b.ty().is_vector() { builder.splat(value, b.ty().lanes()) } else { value };
        let b_last = builder.binary(Op::Sub, b_length, word.constant(1));
        let origin = like_b(builder.binary(Op::Sub, builder.cast(Op::PtrToInt, a, word), b_last));
        let distance = builder.binary(Op::Sub, builder.cast(Op::PtrToInt, b, origin.ty()), origin);
        builder.icmp(ULT, distance, like_b(builder.binary(Op::Add, a_length, b_last)))
    }

    fn overlap(&mut self, a: usize, b: usize, may_coincide: bool) -> Attempt<Value<'c>> {
        let extents = [a, b].map(|access| self.overlaps.extent(access));
        let (first, second) = (self.span(a, extents[0].clone())?, self.span(b, extents[1].clone())?);
        let mut trouble = self.meet((first.0, first.1), (second.0, second.1));
        if may_coincide {
            let (bases, crowds) =
                ([self.address(a, 0, 0)?, self.address(b, 0, 0)?], self.crowds(a, hull(extents))?);
            trouble = self.builder.binary(
                Op::And,
                trouble,
                self.either(self.builder.icmp(NE, bases[0], bases[1]), crowds),
            );
        }
        Ok(self.either(trouble, self.either(first.2, second.2)))
    }

    /// Whether these bytes are on more than one page.
    pub(super) fn leaves_page(&self, start: Value<'c>, bytes: i64) -> Value<'c> {
        let (builder, word) = (&self.builder, self.word());
        let on_page =
            builder.binary(Op::And, builder.cast(Op::PtrToInt, start, word), word.constant(PAGE - 1));
        builder.icmp(SGT, on_page, word.constant(PAGE - bytes))
    }
}
