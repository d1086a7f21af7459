//! Stores that only some lanes make.

use super::Widener;
use super::load::is_sanitized;
use crate::lanes::obstacle::Attempt;
use crate::lanes::operation::any;
use crate::llvm::{Place, Value};

impl<'c> Widener<'_, 'c> {
    pub(super) fn store_masked(&mut self, access: usize, value: Value<'c>, mask: Value<'c>) -> Attempt<()> {
        let this = &self.overlaps.accesses[access];
        let (store, start, size) = (this.instruction, this.extent().start, this.size);
        let is_whole = this.is_contiguous() || this.offsets.len() == 1;
        let (name, pointer) = match is_whole {
            true => ("llvm.masked.store", self.address(access, 0, start)?),
            false => ("llvm.masked.scatter", self.addresses(access)?),
        };
        let has_masks = ["avx512bw", "sve"].iter().any(|feature| self.target.has(feature));
        let can_rewrite = is_whole && !has_masks && self.has_twin(access, false) && !is_sanitized(store);
        let done = can_rewrite.then(|| self.block("stored"));
        if let Some(done) = done {
            // The loop reads every lane, so no other thread writes one, and the old values may be written back.
            // But only on a page that some lane does write, as the rest may be read-only.
            let [some, whole, parts] = ["store", "store.whole", "store.parts"].map(|name| self.block(name));
            let builder = &self.builder;
            builder.branch(any(builder, mask), some, done);
            builder.continue_in(some);
            let straddles = self.leaves_page(pointer, size * value.ty().lanes() as i64);
            builder.branch(self.rarely(straddles), parts, whole);
            builder.continue_in(whole);
            let old = builder.load(value.ty(), pointer, store.alignment());
            self.like(store, builder.store(builder.select(mask, value, old), pointer, store.alignment()));
            builder.jump(done);
            builder.continue_in(parts);
        }
        let call = self.builder.intrinsic(name, &[value.ty(), pointer.ty()], &[value, pointer, mask]);
        call.set_number(Place::Parameter(1), "align", store.alignment().into());
        if let Some(done) = done {
            self.builder.jump(done);
            self.builder.continue_in(done);
        }
        Ok(())
    }
}
