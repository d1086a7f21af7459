//! The addresses of a load or a store, in every lane.

use super::body::Body;
use super::form::{Form, Term};
use crate::llvm::{Layout, Value};
use itertools::Itertools;
use std::ops::Range;

/// The part of an address that is not constant. Accesses of one family are a known distance apart.
#[derive(Clone, Debug)]
pub struct Family<'c> {
    /// The pointer that the addresses are computed from.
    pub root: Value<'c>,
    /// What is added to it, with a factor for each lane, or one for all.
    pub terms: Vec<(Term<'c>, Vec<i64>)>,
    pub spread: Spread,
}

/// How the addresses differ from lane to lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// By constants.
    Block,
    /// By multiples of a value that all lanes share.
    Strided,
    /// By values of their own.
    Scattered,
}

impl PartialEq for Family<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root
            && self.terms.len() == other.terms.len()
            && self.terms.iter().all(|t| other.terms.contains(t))
    }
}

impl<'c> Family<'c> {
    pub fn values(&self) -> impl Iterator<Item = Value<'c>> {
        self.terms.iter().map(|(term, _)| term.value).chain([self.root])
    }

    /// Whether the addresses are constant distances from the root.
    pub fn is_fixed(&self) -> bool {
        self.spread == Spread::Block && self.terms.is_empty()
    }

    /// The terms whose factor differs between lanes.
    pub fn strides(&self) -> Vec<&(Term<'c>, Vec<i64>)> {
        self.terms.iter().filter(|(_, factors)| factors.len() > 1).collect()
    }
}

pub struct Access<'c> {
    pub instruction: Value<'c>,
    /// The position of its loop in the run.
    pub body: usize,
    pub family: Family<'c>,
    /// The constant part of the address, for each lane in which it may run.
    pub offsets: Vec<Option<i64>>,
    pub size: i64,
    /// Whether it does run in each of those lanes.
    pub is_certain: bool,
    /// Sums that must fit in 32 bits, signed or not, for the addresses to be these.
    pub assumes: Vec<(Form<'c>, bool)>,
}

impl<'c> Access<'c> {
    pub fn new(layout: Layout, body: &Body<'_, 'c>, position: usize, instruction: Value<'c>) -> Self {
        let (block, pointer) = (instruction.block(), instruction.pointer());
        let runs = (0..body.lanes).map(|lane| body.runs(block, lane)).collect_vec();
        let forms_by = |form: &dyn Fn(usize) -> Form<'c>| {
            runs.iter()
                .enumerate()
                .map(|(lane, &runs)| (runs != Some(false)).then(|| form(lane)))
                .collect_vec()
        };
        let mut forms = forms_by(&|lane| body.values.form(pointer, lane, true));
        let is_sane = |form: &Form| form.offset.unsigned_abs() < 1 << 40;
        let root_of =
            |form: &Form<'c>| form.terms.first().filter(|_| is_sane(form)).map(|(term, _)| term.value);
        let root =
            forms.iter().flatten().map(root_of).dedup().exactly_one().ok().flatten().unwrap_or_else(|| {
                forms = forms_by(&|_| Form::opaque(pointer, false));
                pointer
            });
        let known = || forms.iter().flatten();
        let factors = |term: Term<'c>| match known().map(|form| form.coefficient(term)).all_equal_value() {
            Ok(factor) => vec![factor],
            Err(_) => {
                forms.iter().map(|form| form.as_ref().map_or(0, |form| form.coefficient(term))).collect()
            }
        };
        let terms = known().flat_map(|form| &form.terms[1..]).map(|&(term, _)| term).unique();
        let mut family =
            Family { root, terms: terms.map(|term| (term, factors(term))).collect(), spread: Spread::Block };
        if family.values().any(|value| body.is_varying(value)) {
            family.spread = Spread::Scattered;
        } else if !family.strides().is_empty() {
            family.spread = Spread::Strided;
        }
        Self {
            instruction,
            body: position,
            family,
            offsets: forms.iter().map(|form| form.as_ref().map(|form| form.offset)).collect(),
            size: layout.size(instruction.accessed_type()) as i64,
            is_certain: runs.iter().all(Option::is_some),
            assumes: known().flat_map(|form| form.assumes.clone()).collect(),
        }
    }

    pub fn is_store(&self) -> bool {
        self.instruction.is_store()
    }

    /// Each lane in which it may run, with its offset.
    pub fn lanes(&self) -> impl Iterator<Item = (usize, i64)> {
        self.offsets.iter().enumerate().filter_map(|(lane, offset)| Some((lane, (*offset)?)))
    }

    /// The offsets from its first byte to its last.
    pub fn extent(&self) -> Range<i64> {
        self.offsets
            .iter()
            .flatten()
            .minmax()
            .into_option()
            .map_or(0..0, |(&low, &high)| low..high + self.size)
    }

    /// The distance from each lane to the next, if every lane runs and that is always the same.
    pub fn step(&self) -> Option<i64> {
        let steps = self.offsets.iter().tuple_windows().map(|(a, b)| Some((*b)? - (*a)?));
        steps.dedup().exactly_one().ok().flatten().filter(|_| self.family.spread == Spread::Block)
    }

    /// Whether any two lanes' offsets differ by at least this much.
    pub fn are_lanes_apart(&self, bytes: i64) -> bool {
        self.offsets.iter().flatten().sorted().tuple_windows().all(|(a, b)| b - a >= bytes)
    }

    pub fn is_contiguous(&self) -> bool {
        self.step() == Some(self.size)
    }

    /// Whether the offsets of the two share a byte, in lanes for which `counts` holds. With a modulus, that is
    /// also so after moving either by any multiple of it.
    pub fn meets(&self, other: &Self, modulus: Option<i64>, counts: impl Fn(usize, usize) -> bool) -> bool {
        let (ours, theirs) = (self.extent(), other.extent());
        let touch = |apart: i64| match modulus {
            Some(modulus) => {
                apart.rem_euclid(modulus) < self.size || (-apart).rem_euclid(modulus) < other.size
            }
            None => -other.size < apart && apart < self.size,
        };
        (modulus.is_some() || ours.start < theirs.end && theirs.start < ours.end)
            && self.lanes().any(|(i, a)| other.lanes().any(|(j, b)| touch(b - a) && counts(i, j)))
    }

    /// Whether every lane's address may be read, whether or not the program reads it.
    pub fn is_readable(&self) -> bool {
        let extent = self.extent();
        self.family.is_fixed()
            && extent.start >= 0
            && extent.end as u64 <= self.family.root.dereferenceable_bytes(self.instruction)
    }
}

/// The smallest range that holds them all.
pub fn hull(ranges: impl IntoIterator<Item = Range<i64>>) -> Range<i64> {
    ranges
        .into_iter()
        .filter(|r| !r.is_empty())
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        .unwrap_or(0..0)
}
