//! Stores. They wait while a test may still fail, or a neighbour may still join them.

use super::layout::Shape;
use super::{Mask, Widener};
use crate::lanes::access::Spread;
use crate::lanes::escape::escapes;
use crate::lanes::obstacle::Attempt;
use crate::lanes::operation::widen;
use crate::lanes::shuffle;
use crate::llvm::Value;
use itertools::Itertools;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Pending<'c> {
    pub access: usize,
    value: Value<'c>,
    mask: Mask<'c>,
}

impl<'c> Widener<'_, 'c> {
    pub(super) fn store(&mut self, store: Value<'c>, mask: Mask<'c>) -> Attempt<()> {
        let (access, lanes) = (self.accesses[&store], self.body().lanes);
        self.test_late(access, mask)?;
        let this = &self.overlaps.accesses[access];
        let mut mask = mask.filter(|_| !this.is_certain).map(|mask| widen(&self.builder, mask, lanes));
        // Writing back the old value is harmless where no other thread can see it, and keeps arrays in registers.
        let is_private = || this.family.root.is_alloca() && this.is_readable() && !escapes(this.family.root);
        let can_rewrite = mask.is_some() && this.are_lanes_apart(this.size);
        let can_rewrite = can_rewrite
            && this.family.spread == Spread::Block
            && (is_private() || self.has_twin(access, true));
        let mut value = if lanes == 1 { self.get(store.operand(0))? } else { self.wide(store.operand(0))? };
        if self.overlaps.accesses[access].lanes().next().is_none() {
            return Ok(());
        }
        if let Some(running) = mask.take_if(|_| can_rewrite) {
            let old = self.forwarded(access)?.map_or_else(|| self.load_all(access), Ok)?;
            value = self.builder.select(running, value, old);
        }
        self.pending.push(Pending { access, value, mask });
        let may_be_joined = |store: &Pending| {
            let mut later = access + 1..self.overlaps.accesses.len();
            self.is_sparse_store(store.access)
                && later
                    .any(|other| self.overlaps.are_kin(store.access, other) && self.is_sparse_store(other))
        };
        if self.doubts.is_empty() && !self.pending.iter().any(may_be_joined) { self.flush() } else { Ok(()) }
    }

    pub(super) fn is_sparse_store(&self, access: usize) -> bool {
        let access = &self.overlaps.accesses[access];
        access.is_store() && access.offsets.len() > 1 && !access.is_contiguous()
    }

    /// What a waiting store has put at an access's addresses. If it is not as simple as that, the stores are made.
    pub(super) fn forwarded(&mut self, access: usize) -> Attempt<Option<Value<'c>>> {
        let Some(&last) = self.pending.iter().rfind(|store| self.overlaps.are_ordered(store.access, access))
        else {
            return Ok(None);
        };
        let [stored, this] = [last.access, access].map(|access| &self.overlaps.accesses[access]);
        let is_same = self.overlaps.are_kin(last.access, access)
            && stored.offsets == this.offsets
            && last.mask.is_none();
        let is_distinct = stored.family.spread == Spread::Block && stored.are_lanes_apart(stored.size);
        if is_same && is_distinct && stored.instruction.accessed_type() == this.instruction.accessed_type() {
            return Ok(Some(last.value));
        }
        self.flush().map(|()| None)
    }

    /// Makes the waiting stores, in order but for those that can join an earlier one.
    pub(super) fn flush(&mut self) -> Attempt<()> {
        let mut waiting = std::mem::take(&mut self.pending);
        self.has_stored |= !waiting.is_empty();
        while let Some(&first) = waiting.first() {
            self.builder.locate(self.overlaps.accesses[first.access].instruction);
            let can_join = |&(position, store): &(usize, &Pending<'c>)| {
                let [a, b] = [first, *store]
                    .map(|store| self.overlaps.accesses[store.access].instruction.accessed_type());
                self.overlaps.are_kin(first.access, store.access)
                    && a == b
                    && [first, *store]
                        .iter()
                        .all(|store| store.mask.is_none() && self.is_sparse_store(store.access))
                    && !waiting[..position]
                        .iter()
                        .any(|earlier| self.overlaps.are_ordered(earlier.access, store.access))
            };
            let group = [first]
                .into_iter()
                .chain(waiting.iter().enumerate().skip(1).filter(can_join).map(|(_, &store)| store))
                .collect_vec();
            let done = self.store_some(&group)?;
            waiting.retain(|store| !done.contains(&store.access));
        }
        Ok(())
    }

    /// Makes the first of these stores and any that go with it, and says which.
    fn store_some(&mut self, group: &[Pending<'c>]) -> Attempt<Vec<usize>> {
        let Pending { access, value, mask } = group[0];
        let this = &self.overlaps.accesses[access];
        let (store, start, size, lanes) =
            (this.instruction, this.extent().start, this.size, this.lanes().collect_vec());
        let is_whole = this.is_contiguous() || this.offsets.len() == 1;
        let all = group.iter().map(|store| store.access).collect_vec();
        let is_aligned = |&other: &usize| {
            self.overlaps.accesses[other].lanes().all(|(_, offset)| (offset - start) % size == 0)
        };
        // Rows are written in another order than the lanes' own, so they must not meet.
        let are_apart = |members: &[usize]| match this.family.spread {
            Spread::Block => this.are_lanes_apart(members.len() as i64 * size),
            Spread::Strided => !self.overlaps.are_ordered(members[0], members[1]),
            Spread::Scattered => false,
        };
        if let Some(mask) = mask {
            self.store_masked(access, value, mask)?;
        } else if is_whole {
            let pointer = self.address(access, 0, start)?;
            self.like(store, self.builder.store(value, pointer, store.alignment()));
        } else if let Some((shape, members)) =
            self.neighbours(access, &all).filter(|(_, members)| are_apart(members))
        {
            let column =
                |member: &usize| group.iter().find(|store| store.access == *member).expect("a member").value;
            self.store_columns(shape, members[0], &members.iter().map(column).collect_vec())?;
            return Ok(members);
        } else if this.family.spread == Spread::Block && all.iter().all(is_aligned) {
            self.store_stretches(group)?;
            return Ok(all);
        } else {
            for (lane, offset) in lanes {
                let pointer = self.address(access, lane, offset)?;
                self.like(
                    store,
                    self.builder.store(self.builder.extract(value, lane), pointer, store.alignment()),
                );
            }
        }
        Ok(vec![access])
    }

    fn store_columns(&mut self, shape: Shape, first: usize, columns: &[Value<'c>]) -> Attempt<()> {
        let this = &self.overlaps.accesses[first];
        let (alignment, lanes) = (this.instruction.alignment(), this.lanes().collect_vec());
        for (vector, (lane, offset)) in self.interleave(shape, columns).into_iter().zip(lanes) {
            let pointer = self.address(first, lane, offset)?;
            self.builder.store(vector, pointer, alignment);
        }
        Ok(())
    }

    /// Finds what each element of memory ends up holding, and stores each unbroken stretch of them.
    fn store_stretches(&mut self, group: &[Pending<'c>]) -> Attempt<()> {
        let accesses = &self.overlaps.accesses;
        let size = accesses[group[0].access].size;
        let alignment = group
            .iter()
            .map(|store| accesses[store.access].instruction.alignment())
            .fold(size as u32, u32::min);
        let written = group.iter().flat_map(|store| {
            accesses[store.access].lanes().map(|(lane, offset)| (offset, (store.value, lane)))
        });
        let mut elements = BTreeMap::new();
        elements.extend(written);
        let elements = elements.into_iter().collect_vec();
        for stretch in elements.chunk_by(|a, b| a.0 + size == b.0) {
            let sources = stretch.iter().map(|(_, (source, _))| source).unique().count();
            for piece in stretch.chunks(if sources == 1 { stretch.len() } else { self.register(size) }) {
                let value = match piece {
                    &[(_, (source, lane))] => self.builder.extract(source, lane),
                    _ => shuffle::pick(&self.builder, &piece.iter().map(|&(_, pick)| pick).collect_vec()),
                };
                let pointer = self.address(group[0].access, 0, piece[0].0)?;
                self.builder.store(value, pointer, alignment);
            }
        }
        Ok(())
    }
}
