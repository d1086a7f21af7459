//! Looks every lane up in a small table at once, with the CPU's variable shuffles.

use super::shuffle::{concatenate, slice};
use crate::llvm::{Builder, Op, Type, Value};
use crate::target::Target;
use inkwell::IntPredicate;
use itertools::Itertools;

/// A table in more pieces than this is slower than a load for each lane.
const MAX_PIECES: [(usize, usize); 2] = [(8, 16), (32, 4)];

/// An instruction that takes a table and an index for each lane.
pub struct Shuffle {
    name: &'static str,
    bits: u32,
    /// The number of entries that one instruction can reach.
    reach: usize,
    /// The number of elements in its table operand, which repeats the entries.
    operand: usize,
    lanes: usize,
}

impl Shuffle {
    /// The best instruction for a table of this many entries, each of this many bytes.
    pub fn choose(target: &Target, size: i64, entries: usize, lanes: usize) -> Option<Self> {
        let known = [
            ("avx512vbmi", "llvm.x86.avx512.permvar.qi.512", 8, 64, 64, 64),
            ("avx512bw", "llvm.x86.avx512.pshuf.b.512", 8, 16, 64, 64),
            ("avx2", "llvm.x86.avx2.pshuf.b", 8, 16, 32, 32),
            ("ssse3", "llvm.x86.ssse3.pshuf.b.128", 8, 16, 16, 16),
            ("neon", "llvm.aarch64.neon.tbl1.v16i8", 8, 16, 16, 16),
            ("avx512f", "llvm.x86.avx512.permvar.si.512", 32, 16, 16, 16),
            ("avx2", "llvm.x86.avx2.permd", 32, 8, 8, 8),
        ];
        let mut usable = known.into_iter().filter(|&(feature, _, bits, reach, _, width)| {
            let pieces = MAX_PIECES.iter().find(|&&(of, _)| of == bits).map_or(0, |&(_, most)| most);
            let is_fast = width * bits <= target.width.max(128) as usize
                && entries.div_ceil(reach) <= pieces.min(lanes);
            target.has(feature) && bits as i64 == 8 * size && is_fast
        });
        // The widest that the lanes fill, or else the narrowest.
        let (_, name, bits, reach, operand, lanes) =
            usable.clone().find(|known| known.5 <= lanes).or(usable.next_back())?;
        Some(Self { name, bits: bits as u32, reach, operand, lanes })
    }

    pub fn element<'c>(&self, any: Type<'c>) -> Type<'c> {
        any.integer(self.bits)
    }

    /// `table` and `indices` are vectors of [`Self::element`].
    pub fn look_up<'c>(&self, builder: &Builder<'c>, table: Value<'c>, indices: Value<'c>) -> Value<'c> {
        let (entries, count, ty) = (table.ty().lanes(), indices.ty().lanes(), indices.ty().element());
        let piece = |start: usize| {
            builder.permute(table, (0..self.operand).map(|i| Some((start + i % self.reach) % entries)))
        };
        let pieces = (0..entries).step_by(self.reach).map(piece).collect_vec();
        let overloads = if self.name.contains("neon") { vec![ty.vector(self.lanes)] } else { Vec::new() };
        let constant = |value: usize| builder.splat(ty.constant(value as i64), self.lanes);
        let part = |start: usize| {
            let index = builder.permute(indices, (start..start + self.lanes).map(|lane| Some(lane % count)));
            // x86 ignores the upper bits of an index, but for a byte's top one.
            let is_loose = overloads.is_empty() && (entries <= 128 || self.reach > 16);
            let low = if is_loose { index } else { builder.binary(Op::And, index, constant(self.reach - 1)) };
            let mut found = pieces
                .iter()
                .map(|&piece| builder.intrinsic(self.name, &overloads, &[piece, low]))
                .collect_vec();
            for bit in (self.reach.ilog2()..).take(pieces.len().next_power_of_two().ilog2() as usize) {
                let at_top = builder.binary(Op::Shl, index, constant((self.bits - 1 - bit) as usize));
                let is_upper = builder.icmp(IntPredicate::SLT, at_top, constant(0));
                found = found
                    .chunks(2)
                    .map(|pair| builder.select(is_upper, pair[pair.len() - 1], pair[0]))
                    .collect();
            }
            found[0]
        };
        slice(
            builder,
            concatenate(builder, &(0..count).step_by(self.lanes).map(part).collect_vec()),
            0..count,
        )
    }
}
