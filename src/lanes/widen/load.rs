//! Loads, by the cheapest way that reads only what may be read.

use super::layout::Shape;
use super::{Mask, Widener};
use crate::lanes::access::Spread;
use crate::lanes::obstacle::{Attempt, Obstacle};
use crate::lanes::operation::{any, widen};
use crate::llvm::{Op, Place, Type, Value};
use itertools::Itertools;

/// One wide load and a shuffle beat a load for each lane, up to this many elements for each.
const MAX_SPARSENESS: usize = 4;
/// Whether touching more memory than the program does would be reported.
pub fn is_sanitized(access: Value) -> bool {
    let sanitizers = ["sanitize_address", "sanitize_hwaddress", "sanitize_memory", "sanitize_thread"];
    sanitizers.iter().any(|name| access.function().has(Place::Function, name))
}

impl<'c> Widener<'_, 'c> {
    /// A pointer or a size that the tests before the loops need.
    pub(super) fn load_early(&mut self, load: Value<'c>) -> Attempt<Value<'c>> {
        let (access, accesses) = (self.accesses[&load], &self.overlaps.accesses);
        let mut so_far =
            (0..accesses.len()).take_while(|&other| accesses[other].body <= accesses[access].body);
        if so_far.any(|other| self.overlaps.are_ordered(other, access))
            || self.doubts.iter().any(|doubt| doubt.is_terminator())
        {
            return Err(Obstacle::Overlap);
        }
        let pointer = self.get(load.pointer())?;
        Ok(self.builder.load(load.ty(), pointer, load.alignment()))
    }

    pub(super) fn load(&mut self, load: Value<'c>, mask: Mask<'c>) -> Attempt<Value<'c>> {
        let access = self.accesses[&load];
        if self.overlaps.accesses[access].lanes().next().is_none() {
            self.doubts.remove(&load);
            return Ok(load.ty().poison());
        }
        self.test_late(access, mask)?;
        if let Some(known) =
            self.reloaded(access).map_or_else(|| self.forwarded(access), |same| Ok(Some(same)))?
        {
            return Ok(known);
        }
        let (body, this) = (self.body(), &self.overlaps.accesses[access]);
        let may_leave =
            self.doubts.iter().any(|&doubt| doubt.is_terminator() && body.values.of.contains(doubt));
        let is_read = mask.is_none() || this.is_certain || self.has_twin(access, false);
        let is_safe = this.is_readable() || is_read && !may_leave;
        let (ty, alignment, start) = (load.ty().vector(body.lanes), load.alignment(), this.extent().start);
        if !body.is_varying(load) && (!may_leave || mask.is_none() || is_safe) {
            let pointer = self.get(load.pointer())?;
            let Some(mask) = mask.filter(|_| !is_safe) else {
                return Ok(self.like(load, self.builder.load(load.ty(), pointer, alignment)));
            };
            let one = self.masked_load(
                "llvm.masked.load",
                load,
                pointer,
                widen(&self.builder, any(&self.builder, mask), 1),
            );
            return Ok(self.builder.extract(one, 0));
        }
        if !is_safe && let Some(found) = self.look_up(access).filter(|_| !may_leave).transpose()? {
            return Ok(found);
        }
        let this = &self.overlaps.accesses[access];
        if is_safe {
            return self.load_all(access);
        }
        // x86 protects nothing smaller than a page.
        let may_read_page = this.is_contiguous() && self.target.has("sse2") && !is_sanitized(load);
        let (name, pointer) = match this.is_contiguous() {
            true => ("llvm.masked.load", self.address(access, 0, start)?),
            false => ("llvm.masked.gather", self.addresses(access)?),
        };
        let bytes = self.layout.size(load.ty()) as i64 * body.lanes as i64;
        match mask.map(|mask| widen(&self.builder, mask, body.lanes)) {
            None if may_read_page => {
                self.rule_out(load, self.leaves_page(pointer, bytes))?;
                Ok(self.load_ahead(ty, pointer))
            }
            Some(mask) if !may_leave => Ok(self.masked_load(name, load, pointer, mask)),
            _ => Err(Obstacle::EarlyExit),
        }
    }

    /// Reads lanes that share a page with one that the program reads. The load is volatile, since to LLVM they
    /// may be past the end of the object.
    pub(super) fn load_ahead(&self, ty: Type<'c>, pointer: Value<'c>) -> Value<'c> {
        let load = self.builder.load(ty, pointer, 1);
        load.set_volatile(true);
        self.builder.freeze(load)
    }

    /// What another load has already read from the same addresses, if nothing has been stored there between them.
    fn reloaded(&self, access: usize) -> Option<Value<'c>> {
        let accesses = &self.overlaps.accesses;
        let this = &accesses[access];
        let is_same = |&other: &usize| {
            let that = &accesses[other];
            self.overlaps.are_kin(access, other)
                && that.is_certain
                && that.offsets == this.offsets
                && that.instruction.ty() == this.instruction.ty()
        };
        let is_fresh = |&other: &usize| {
            !(other.min(access)..other.max(access)).any(|between| self.overlaps.are_ordered(between, access))
        };
        let made = |other: usize| self.values.get(&accesses[other].instruction).copied();
        (0..accesses.len())
            .filter(is_same)
            .filter(is_fresh)
            .find_map(made)
            .filter(|_| !self.body().is_nested(this.instruction))
    }

    /// Whether the same loop always loads or stores at just these addresses.
    pub(super) fn has_twin(&self, access: usize, must_store: bool) -> bool {
        let accesses = &self.overlaps.accesses;
        let this = &accesses[access];
        (0..accesses.len())
            .filter(|&other| self.overlaps.are_kin(access, other))
            .map(|other| &accesses[other])
            .any(|other| {
                other.is_certain
                    && other.body == this.body
                    && other.offsets == this.offsets
                    && other.size >= this.size
                    && (other.is_store() || !must_store)
            })
    }

    pub(super) fn like(&self, model: Value<'c>, access: Value<'c>) -> Value<'c> {
        access.copy_alias_facts(model);
        access
    }

    fn masked_load(&self, name: &str, load: Value<'c>, pointer: Value<'c>, mask: Value<'c>) -> Value<'c> {
        let ty = load.ty().vector(mask.ty().lanes());
        let call = self.builder.intrinsic(name, &[ty, pointer.ty()], &[pointer, mask, ty.poison()]);
        call.set_number(Place::Parameter(0), "align", load.alignment().into());
        call
    }

    /// Reads in every lane in which the access may run. It may be a store's, for the old values.
    pub(super) fn load_all(&mut self, access: usize) -> Attempt<Value<'c>> {
        let this = &self.overlaps.accesses[access];
        let (instruction, extent, size, offsets) =
            (this.instruction, this.extent(), this.size, this.offsets.clone());
        let (element, alignment, lanes) =
            (instruction.accessed_type(), instruction.alignment().min(size as u32), offsets.len());
        let count = ((extent.end - extent.start) / size) as usize;
        let is_dense = this.family.spread == Spread::Block
            && this.lanes().all(|(_, offset)| (offset - extent.start) % size == 0);
        if this.is_contiguous() {
            let pointer = self.address(access, 0, extent.start)?;
            return Ok(self.like(instruction, self.builder.load(element.vector(lanes), pointer, alignment)));
        }
        if let Some((shape, members)) = self.neighbours(access, &self.movable(access)) {
            let columns = self.load_columns(shape, &members)?;
            let instructions = members.iter().map(|&member| self.overlaps.accesses[member].instruction);
            self.values.extend(instructions.zip(columns));
            return Ok(self.values[&instruction]);
        }
        // What lies between two elements of one object may be read.
        if is_dense && count <= MAX_SPARSENESS * lanes {
            let pointer = self.address(access, 0, extent.start)?;
            let all = self.builder.load(element.vector(count), pointer, alignment);
            return Ok(self.builder.permute(
                all,
                offsets.iter().map(|offset| Some(((*offset)? - extent.start) as usize / size as usize)),
            ));
        }
        if let Some(found) = self.look_up(access).or_else(|| self.look_up_on_page(access)) {
            return found;
        }
        // Where the addresses are not already in a vector, one load for each lane is faster.
        let is_scattered = self.overlaps.accesses[access].family.spread == Spread::Scattered;
        if self.target.has("avx512f") && size >= 4 && is_scattered && !offsets.contains(&None) {
            let pointers = self.addresses(access)?;
            return Ok(self.masked_load(
                "llvm.masked.gather",
                instruction,
                pointers,
                element.integer(1).vector(lanes).ones(),
            ));
        }
        self.load_each(access)
    }

    pub(super) fn load_each(&mut self, access: usize) -> Attempt<Value<'c>> {
        let this = &self.overlaps.accesses[access];
        let (instruction, offsets) = (this.instruction, this.offsets.clone());
        let (element, alignment) =
            (instruction.accessed_type(), instruction.alignment().min(this.size as u32));
        let one = |(lane, offset): (usize, Option<i64>)| match offset {
            Some(offset) => self
                .address(access, lane, offset)
                .map(|pointer| self.like(instruction, self.builder.load(element, pointer, alignment))),
            None => Ok(element.poison()),
        };
        let elements: Vec<Value> = offsets.into_iter().enumerate().map(one).try_collect()?;
        Ok(self.builder.pack(&elements))
    }

    /// The later loads of a load's family that can be done now.
    fn movable(&self, load: usize) -> Vec<usize> {
        let accesses = &self.overlaps.accesses;
        let this = &accesses[load];
        let is_here = |other: usize| accesses[other].instruction.block() == this.instruction.block();
        let is_sure = |other: usize| {
            this.is_certain && accesses[other].is_certain
                || is_here(other) && self.body().unconditional.contains(&this.instruction.block())
        };
        let can_move = |&other: &usize| {
            let instruction = accesses[other].instruction;
            let passed = self.pending.iter().map(|store| store.access).chain(load..other);
            self.overlaps.are_kin(load, other)
                && instruction.is_load()
                && is_sure(other)
                && !self.values.contains_key(&instruction)
                && !self.doubts.contains(&instruction)
                && !passed.into_iter().any(|store| self.overlaps.are_ordered(store, other))
        };
        // Until the loops are known to run to their end, a later load may never happen.
        let may_move = !this.is_store() && !self.doubts.iter().any(|doubt| doubt.is_terminator());
        (load + 1..accesses.len()).filter(|_| may_move).filter(can_move).collect()
    }

    fn load_columns(&mut self, shape: Shape, members: &[usize]) -> Attempt<Vec<Value<'c>>> {
        let first = &self.overlaps.accesses[members[0]];
        let (element, alignment, lanes) =
            (first.instruction.ty(), first.instruction.alignment(), first.lanes().collect_vec());
        let (rows, length) = if shape == Shape::Rows {
            (lanes.len(), members.len())
        } else {
            (1, members.len() * lanes.len())
        };
        let row = |&(lane, offset): &(usize, i64)| {
            self.address(members[0], lane, offset)
                .map(|at| self.builder.load(element.vector(length), at, alignment))
        };
        let memory = lanes[..rows].iter().map(row).try_collect()?;
        let loads = members.iter().map(|&member| self.overlaps.accesses[member].instruction);
        let row_bits = self.layout.bits(element) * members.len() as u64;
        let is_widened = |user: Value| {
            matches!(user.op(), Some(Op::ZExt | Op::SExt)) && self.layout.bits(user.ty()) >= row_bits
        };
        let are_fields =
            row_bits.is_power_of_two() && row_bits <= 64 && loads.flat_map(Value::users).all(is_widened);
        // Columns that go back into rows are better left where they are.
        let stores_rows = (0..self.overlaps.accesses.len()).any(|access| self.is_sparse_store(access));
        Ok(self.split(shape, memory, members.len(), are_fields && !stores_rows))
    }
}
