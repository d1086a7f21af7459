//! Computes addresses and counters from their forms, one lane at a time.

use super::Widener;
use crate::lanes::access::Spread;
use crate::lanes::body::Body;
use crate::lanes::form::Term;
use crate::lanes::obstacle::Attempt;
use crate::lanes::operation::widen;
use crate::llvm::{Op, Type, Value};
use itertools::Itertools;

impl<'c> Widener<'_, 'c> {
    pub(super) fn word(&self) -> Type<'c> {
        self.entry.as_value().ty().integer(64)
    }

    /// One lane of a value, by scalar arithmetic if it is a counter or an address.
    pub(super) fn in_lane(
        &mut self,
        body: &Body<'_, 'c>,
        value: Value<'c>,
        lane: usize,
    ) -> Attempt<Value<'c>> {
        let ty = value.ty();
        let form = (body.is_varying(value) && (ty.is_pointer() || ty.is_integer() && ty.width() <= 64))
            .then(|| body.values.form(value, lane, true));
        match form.filter(|form| {
            form.assumes.is_empty() && !form.terms.iter().any(|(term, _)| body.is_varying(term.value))
        }) {
            Some(form) if ty.is_pointer() && !form.terms.is_empty() => {
                let (root, bytes) =
                    (self.get(form.terms[0].0.value)?, self.sum(&form.terms[1..], form.offset, lane)?);
                Ok(self.builder.address(ty.integer(8), root, &[bytes]))
            }
            Some(form) if ty.is_integer() => {
                self.sum(&form.terms, form.offset, lane).map(|sum| self.builder.resize(sum, ty, false))
            }
            _ => self.extracted(value, lane),
        }
    }

    fn extracted(&mut self, value: Value<'c>, lane: usize) -> Attempt<Value<'c>> {
        let made = self.get(value)?;
        Ok(if made.ty().is_vector() { self.builder.extract(made, lane) } else { made })
    }

    /// A sum of integer terms in one lane, in 64 bits.
    pub(super) fn sum(&mut self, terms: &[(Term<'c>, i64)], offset: i64, lane: usize) -> Attempt<Value<'c>> {
        let word = self.word();
        let mut sum = word.constant(offset);
        for &(term, factor) in terms.iter().filter(|&&(_, factor)| factor != 0) {
            let value = self.extracted(term.value, lane)?;
            let product = self.builder.binary(
                Op::Mul,
                self.builder.resize(value, word, term.signed),
                word.constant(factor),
            );
            sum = if sum.is_null() { product } else { self.builder.binary(Op::Add, product, sum) };
        }
        Ok(sum)
    }

    /// Where an access's family is in one lane, plus an offset.
    pub(super) fn address(&mut self, access: usize, lane: usize, offset: i64) -> Attempt<Value<'c>> {
        let family = &self.overlaps.accesses[access].family;
        let terms = family
            .terms
            .iter()
            .map(|(term, factors)| (*term, factors[lane.min(factors.len() - 1)]))
            .collect_vec();
        let root = self.extracted(family.root, lane)?;
        let bytes = self.sum(&terms, 0, lane)?;
        let base =
            if bytes.is_null() { root } else { self.builder.address(root.ty().integer(8), root, &[bytes]) };
        Ok(self.builder.offset(base, offset))
    }

    /// The distance of an access from its root, in each lane, as a vector of `ty` that counts in `unit`s.
    pub(super) fn distances(&mut self, access: usize, ty: Type<'c>, unit: i64) -> Attempt<Value<'c>> {
        let access = &self.overlaps.accesses[access];
        let (lanes, terms) = (access.offsets.len(), access.family.terms.clone());
        let constants = |each: &dyn Fn(usize) -> i64| {
            Value::vector(&(0..lanes).map(|lane| ty.constant(each(lane) / unit)).collect_vec())
        };
        let mut sum = constants(&|lane| access.offsets[lane].unwrap_or(0));
        for (term, factors) in terms {
            let value = self.get(term.value)?;
            let value = self.builder.resize(widen(&self.builder, value, lanes), sum.ty(), term.signed);
            let product =
                self.builder.binary(Op::Mul, value, constants(&|lane| factors[lane.min(factors.len() - 1)]));
            sum = self.builder.binary(Op::Add, product, sum);
        }
        Ok(sum)
    }

    /// An access's address in each lane.
    pub(super) fn addresses(&mut self, access: usize) -> Attempt<Value<'c>> {
        let this = &self.overlaps.accesses[access];
        if this.family.spread == Spread::Scattered {
            return self.wide(this.instruction.pointer());
        }
        let root = self.get(this.family.root)?;
        let distances = self.distances(access, self.word(), 1)?;
        Ok(self.builder.address(root.ty().integer(8), root, &[distances]))
    }
}
