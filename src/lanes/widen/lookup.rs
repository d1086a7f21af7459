//! Indexes a small table with shuffles. That reads the whole of it and no more, whatever the indexes are.

use super::Widener;
use super::load::is_sanitized;
use crate::lanes::access::Spread;
use crate::lanes::form::Term;
use crate::lanes::obstacle::Attempt;
use crate::lanes::table::Shuffle;
use crate::llvm::{Op, Value};

impl<'c> Widener<'_, 'c> {
    /// For a table that is known to be readable.
    pub(super) fn look_up(&mut self, access: usize) -> Option<Attempt<Value<'c>>> {
        let this = &self.overlaps.accesses[access];
        let root = Some(this.family.root).filter(|root| !self.body().values.of.contains(*root))?;
        let readable = root.dereferenceable_bytes(this.instruction) as i64;
        let is_object = root.is_alloca() || root.is_variable() && !root.is_declaration();
        // A string's last byte would double the work, and an index of a few bits cannot reach it.
        let bytes = self.reach(access).filter(|&end| end <= readable).or(is_object.then_some(readable))?;
        let (shuffle, entries) = self.shuffle(access, bytes)?;
        Some(self.get(root).and_then(|table| self.shuffled(access, &shuffle, table, entries, false)))
    }

    /// For a table behind any pointer, which every lane reads. x86 protects nothing smaller than a page.
    pub(super) fn look_up_on_page(&mut self, access: usize) -> Option<Attempt<Value<'c>>> {
        let this = &self.overlaps.accesses[access];
        let (load, root) = (this.instruction, this.family.root);
        let is_shared = self.run.position_of(root).is_none() && !this.offsets.contains(&None);
        let bytes =
            self.reach(access).filter(|_| is_shared && self.target.has("sse2") && !is_sanitized(load))?;
        let (shuffle, entries) = self.shuffle(access, bytes)?;
        let [whole, parts, done] = ["table", "table.parts", "table.end"].map(|name| self.block(name));
        self.builder.branch(self.rarely(self.leaves_page(root, bytes)), parts, whole);
        self.builder.continue_in(done);
        let found = self.builder.phi(load.ty().vector(this.offsets.len()));
        let made = [whole, parts].into_iter().try_for_each(|block| {
            self.builder.continue_in(block);
            let value = if block == whole {
                self.shuffled(access, &shuffle, root, entries, true)
            } else {
                self.load_each(access)
            };
            found.add_incoming(value?, block);
            self.builder.jump(done);
            Ok(())
        });
        self.builder.continue_in(done);
        Some(made.map(|()| found))
    }

    /// The end of the bytes that the indexes can reach from the root, if they have only a few bits.
    fn reach(&self, access: usize) -> Option<i64> {
        let this = &self.overlaps.accesses[access];
        let more = |(term, factors): &(Term<'c>, Vec<i64>)| {
            let (bits, factor) = (term.value.active_bits(this.instruction), *factors.iter().max()?);
            (bits < term.value.ty().width().min(16) && factors.iter().all(|&f| f >= 0))
                .then(|| factor.saturating_mul((1 << bits) - 1))
        };
        let extent = Some(this.extent()).filter(|extent| extent.start >= 0)?;
        this.family.terms.iter().map(more).try_fold(extent.end, |end, more| Some(end.saturating_add(more?)))
    }

    fn shuffle(&self, access: usize, bytes: i64) -> Option<(Shuffle, usize)> {
        let this = &self.overlaps.accesses[access];
        let (load, size, entries) = (this.instruction, this.size, (bytes / this.size) as usize);
        let mut constants =
            this.offsets.iter().flatten().chain(this.family.terms.iter().flat_map(|(_, factors)| factors));
        let is_indexed = this.family.spread == Spread::Scattered && constants.all(|bytes| bytes % size == 0);
        (is_indexed && entries > 0 && load.is_load() && !load.ty().is_pointer()).then_some(())?;
        Some((Shuffle::choose(self.target, size, entries, this.offsets.len())?, entries))
    }

    fn shuffled(
        &mut self,
        access: usize,
        shuffle: &Shuffle,
        table: Value<'c>,
        entries: usize,
        is_ahead: bool,
    ) -> Attempt<Value<'c>> {
        let this = &self.overlaps.accesses[access];
        let (ty, lanes) = (this.instruction.ty(), this.offsets.len());
        let element = shuffle.element(ty);
        let indices = self.distances(access, element, this.size)?;
        let whole = element.vector(entries);
        // A shuffle of a table that is partly uninitialized must not spoil the rest.
        let table = if is_ahead {
            self.load_ahead(whole, table)
        } else {
            self.builder.freeze(self.builder.load(whole, table, 1))
        };
        let found = shuffle.look_up(&self.builder, table, self.builder.freeze(indices));
        Ok(self.builder.cast(Op::BitCast, found, ty.vector(lanes)))
    }
}
