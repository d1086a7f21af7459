//! Decides whether running all lanes of one access before all lanes of the next means what the scalar loop means.
//! What cannot be proved is tested at run time.

use super::access::{Access, Family, Spread, hull};
use super::body::Body;
use super::escape::{escapes, pointers_into};
use super::obstacle::Obstacle;
use crate::llvm::Value;
use itertools::Itertools;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

/// Past this many, the tests would cost more than vectors gain.
const MAX_TESTS: usize = 32;

/// A test before the vector code, between the families of two accesses.
pub struct Test {
    pub accesses: [usize; 2],
    /// Whether they may also be at the same address, as when a kernel works in place.
    pub may_coincide: bool,
}

pub struct Overlaps<'c> {
    pub accesses: Vec<Access<'c>>,
    /// For each access, the first of its family.
    kin: Vec<usize>,
    /// If both are of one family, which is then strided, its lanes must be apart.
    pub tests: Vec<Test>,
    /// Loads whose address is known only when they run, each with a store that it must then miss.
    pub late_tests: Vec<(usize, usize)>,
    aliases: RefCell<HashMap<(usize, usize), bool>>,
}

impl<'c> Overlaps<'c> {
    /// `is_early` tells whether a value can be had before the first loop. An error names the loop at fault.
    pub fn new(
        accesses: Vec<Access<'c>>,
        bodies: &[Body<'_, 'c>],
        is_early: impl Fn(Value<'c>) -> bool,
    ) -> Result<Self, (usize, Obstacle)> {
        let mut this = Self {
            accesses,
            kin: Vec::new(),
            tests: Vec::new(),
            late_tests: Vec::new(),
            aliases: RefCell::default(),
        };
        this.share_pointers();
        let first_like =
            |access: &Access| this.accesses.iter().position(|other| other.family == access.family);
        this.kin = this.accesses.iter().filter_map(first_like).collect();
        let pairs = (0..this.accesses.len()).chunk_by(|&i| this.accesses[i].body);
        let pairs = pairs
            .into_iter()
            .flat_map(|(_, group)| group.collect_vec().into_iter().combinations_with_replacement(2))
            .collect_vec();
        for pair in pairs {
            let body = this.accesses[pair[0]].body;
            this.allow(pair[0], pair[1], &bodies[body], &is_early).map_err(|obstacle| (body, obstacle))?;
        }
        // Stores a stride apart can be joined into rows only if the rows are apart.
        for store in 0..this.accesses.len() {
            let family = &this.accesses[store].family;
            let has_neighbour = this.accesses[store].is_store() && this.kin[store] != store;
            if has_neighbour && family.spread == Spread::Strided && family.values().all(&is_early) {
                this.test(store, store, true);
            }
        }
        Ok(this)
    }

    /// Where several loops load the same pointers or offsets, makes their accesses one family.
    fn share_pointers(&mut self) {
        let is_term = |load: &Access| {
            self.accesses.iter().any(|access| access.family.values().contains(&load.instruction))
        };
        let is_constant = |load: usize| (0..self.accesses.len()).all(|other| !self.may_alias(load, other));
        let loads = (0..self.accesses.len())
            .filter(|&i| self.accesses[i].is_certain && self.accesses[i].is_contiguous());
        let loads = loads
            .filter(|&i| is_term(&self.accesses[i]) && is_constant(i))
            .map(|i| &self.accesses[i])
            .collect_vec();
        let is_same = |a: &Access, b: &Access| {
            a.family == b.family && a.offsets == b.offsets && a.instruction.ty() == b.instruction.ty()
        };
        let first = |load: &&Access<'c>| {
            Some((load.instruction, loads.iter().find(|first| is_same(first, load))?.instruction))
        };
        let firsts: HashMap<Value, Value> = loads.iter().filter_map(first).collect();
        for Access { family: Family { root, terms, .. }, .. } in &mut self.accesses {
            for value in terms.iter_mut().map(|(term, _)| &mut term.value).chain([root]) {
                *value = firsts.get(value).copied().unwrap_or(*value);
            }
        }
    }

    /// Makes it safe for every lane of `first` to run before any lane of `second`, which is not earlier in the loop.
    fn allow(
        &mut self,
        first: usize,
        second: usize,
        body: &Body<'_, 'c>,
        is_early: &impl Fn(Value<'c>) -> bool,
    ) -> Result<(), Obstacle> {
        let (a, b) = (&self.accesses[first], &self.accesses[second]);
        // One store writes its lanes in order. In an inner loop, any two lanes may swap.
        let repeats = body.is_nested(a.instruction) && body.is_nested(b.instruction);
        if body.lanes == 1 || first == second && !repeats || !self.may_alias(first, second) {
            return Ok(());
        }
        let swaps = |i: usize, j: usize| j < i || repeats && i != j;
        let spreads = [a, b].map(|access| access.family.spread);
        if a.family.root == b.family.root && spreads == [Spread::Block; 2] {
            // They are a constant apart, give or take some multiple of a power of two.
            let factor = |family: &Family<'c>, term| {
                family.terms.iter().find(|(t, _)| *t == term).map_or(0, |(_, f)| f[0])
            };
            let terms = a.family.terms.iter().chain(&b.family.terms).map(|&(term, _)| term);
            let unknown = terms.map(|term| match [factor(&a.family, term), factor(&b.family, term)] {
                [x, y] if body.is_nested(term.value) => x | y,
                [x, y] => x.wrapping_sub(y),
            });
            let bits = unknown.fold(0, |all, factor| all | factor);
            let modulus = (bits != 0).then(|| 1 << bits.trailing_zeros().min(40));
            match (a.meets(b, modulus, swaps), modulus) {
                (false, _) => return Ok(()),
                (true, None) => return Err(Obstacle::Dependence),
                (true, Some(_)) => {}
            }
        }
        let is_known = |access: &Access<'c>| {
            access.family.spread != Spread::Scattered && access.family.values().all(is_early)
        };
        match (is_known(a), is_known(b)) {
            (true, true) => {
                let may_coincide = a.family.strides() == b.family.strides()
                    && (spreads[0] == Spread::Strided || !a.meets(b, None, swaps));
                self.test(first, second, may_coincide);
            }
            (true, false) if !b.is_store() => self.late_tests.push((second, first)),
            (false, true) if !a.is_store() => self.late_tests.push((first, second)),
            _ if a.family.root == b.family.root => return Err(Obstacle::Dependence),
            _ => return Err(Obstacle::Overlap),
        }
        if self.tests.len() > MAX_TESTS { Err(Obstacle::Overlap) } else { Ok(()) }
    }

    fn test(&mut self, a: usize, b: usize, may_coincide: bool) {
        let accesses = self.key(a, b);
        match self.tests.iter_mut().find(|test| test.accesses == accesses) {
            Some(test) => test.may_coincide &= may_coincide,
            None => self.tests.push(Test { accesses, may_coincide }),
        }
    }

    fn key(&self, a: usize, b: usize) -> [usize; 2] {
        [self.kin[a].min(self.kin[b]), self.kin[a].max(self.kin[b])]
    }

    pub fn are_kin(&self, a: usize, b: usize) -> bool {
        self.kin[a] == self.kin[b]
    }

    /// The offsets that an access's whole family covers.
    pub fn extent(&self, access: usize) -> Range<i64> {
        hull(
            (0..self.accesses.len())
                .filter(|&other| self.are_kin(access, other))
                .map(|other| self.accesses[other].extent()),
        )
    }

    /// Whether one of the two is a store that may be to the other's object.
    pub fn may_alias(&self, first: usize, second: usize) -> bool {
        let (a, b) = (&self.accesses[first], &self.accesses[second]);
        let is_constant =
            |access: &Access| access.family.root.is_variable() && access.family.root.is_read_only();
        (a.is_store() || b.is_store())
            && !is_constant(a)
            && !is_constant(b)
            && self.may_share_object(first, second)
    }

    pub fn may_share_object(&self, first: usize, second: usize) -> bool {
        let (a, b) = (&self.accesses[first], &self.accesses[second]);
        // LLVM gives up on a pointer that several loops have advanced.
        let is_private = |array: Value<'c>, other: Value<'c>| {
            array.is_alloca() && !escapes(array) && !pointers_into(array).contains(&other)
        };
        let (x, y) = (a.family.root, b.family.root);
        let ask = || a.instruction.may_alias(x, b.instruction, y) && !is_private(x, y) && !is_private(y, x);
        match (x, y) {
            (x, y) if x == y => true,
            (x, y) if x.is_alloca() && y.is_alloca() => false,
            _ => *self.aliases.borrow_mut().entry((first.min(second), first.max(second))).or_insert_with(ask),
        }
    }

    /// Whether the two must stay in order, once the tests have passed.
    pub fn are_ordered(&self, first: usize, second: usize) -> bool {
        let (a, b) = (&self.accesses[first], &self.accesses[second]);
        let is_late =
            self.late_tests.contains(&(first, second)) || self.late_tests.contains(&(second, first));
        let by_offsets = || a.meets(b, None, |i, j| a.family.spread == Spread::Block || i == j);
        self.may_alias(first, second)
            && !is_late
            && match self.tests.iter().find(|test| test.accesses == self.key(first, second)) {
                Some(test) => test.may_coincide && by_offsets(),
                None => !self.are_kin(first, second) || a.family.spread != Spread::Block || by_offsets(),
            }
    }
}
