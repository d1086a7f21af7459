//! An integer or an address, as a sum of multiples of values and a constant.

use crate::llvm::Value;

/// A value that a form does not look into, extended to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term<'c> {
    pub value: Value<'c>,
    pub signed: bool,
}

/// Equal to its value modulo two to the value's width.
#[derive(Clone, Debug, Default)]
pub struct Form<'c> {
    pub terms: Vec<(Term<'c>, i64)>,
    pub offset: i64,
    /// Whether the narrow arithmetic may have wrapped, where this sum does not.
    pub may_wrap: bool,
    /// Sums that must fit in 32 bits, signed or not, for the form to hold.
    pub assumes: Vec<(Form<'c>, bool)>,
}

impl<'c> Form<'c> {
    pub fn constant(offset: i64) -> Self {
        Self { offset, ..Self::default() }
    }

    pub fn opaque(value: Value<'c>, signed: bool) -> Self {
        let signed = signed && value.ty().is_integer() && value.ty().width() < 64;
        Self { terms: vec![(Term { value, signed }, 1)], ..Self::default() }
    }

    /// Adds a multiple of another form.
    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        for &(term, coefficient) in &other.terms {
            let added = coefficient.wrapping_mul(factor);
            match self.terms.iter_mut().find(|(known, _)| *known == term) {
                Some((_, sum)) => *sum = sum.wrapping_add(added),
                None => self.terms.push((term, added)),
            }
        }
        self.terms.retain(|&(_, coefficient)| coefficient != 0);
        self.offset = self.offset.wrapping_add(other.offset.wrapping_mul(factor));
        self.may_wrap |= other.may_wrap;
        self.assumes.extend(other.assumes.iter().cloned());
        self
    }

    pub fn wrapping(mut self, may_wrap: bool) -> Self {
        self.may_wrap |= may_wrap;
        self
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.terms.is_empty() && self.assumes.is_empty()).then_some(self.offset)
    }

    pub fn coefficient(&self, term: Term) -> i64 {
        self.terms.iter().find(|(known, _)| *known == term).map_or(0, |&(_, coefficient)| coefficient)
    }

    /// Whether the two differ only in their constants.
    pub fn has_terms_of(&self, other: &Self) -> bool {
        self.terms.len() == other.terms.len()
            && self.terms.iter().all(|&(term, c)| other.coefficient(term) == c)
    }
}
