//! What a function stands to gain from newer instructions. Without a gain, its clone would come out the same.
//!
//! A wrong yes costs some bytes and a wrong no costs speed, so doubt counts as yes.

use super::{pointers, warm};
use crate::llvm::{Block, Op, Place, Value};
use crate::target::Target;
use indexmap::IndexSet;
use std::collections::HashMap;

/// A set of reasons to clone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gain(u16);

/// Scalar operations, by the start of their names, and the features that have instructions for them.
const SCALAR: [(&[&str], &[&str]); 7] = [
    (&["floor", "ceil", "trunc", "rint", "nearbyint", "round", "lround", "llround"], &["sse4.1", "jsconv"]),
    (&["fma"], &["fma", "fma4"]),
    (&["ctpop"], &["popcnt", "cssc"]),
    (&["ctlz", "cttz", "fsh", "shift"], &["lzcnt", "bmi", "bmi2", "cssc"]),
    (&["bswap", "bitreverse"], &["movbe", "gfni"]),
    (&["half"], &["f16c", "avx512fp16", "fullfp16", "bf16"]),
    (&["atomic"], &["lse"]),
];

/// A block with this much arithmetic may be packed into vectors.
const STRAIGHT_LINE: usize = 8;
/// A copy of this many bytes is faster with wider vectors, until it becomes a call.
const INLINED_COPY: std::ops::RangeInclusive<u64> = 64..=256;

impl Gain {
    /// It is marked, or asks which variant it is in.
    pub const ALWAYS: Self = Self(1 << 15);
    /// It has a loop that may be vectorized.
    const LOOP: Self = Self(1 << 14);
    const VECTORS: Self = Self(1 << 13);
    /// A loop, or an operation that takes the baseline many steps: the first rows of [`SCALAR`].
    pub const LARGE: Self = Self(Self::LOOP.0 | 0b111);

    /// The reasons that hold for a variant's target.
    pub fn offered(baseline: &Target, target: &Target) -> Self {
        let is_new = |feature: &&str| target.has(feature) && !baseline.has(feature);
        let scalar = Self::of_rows(|_, features| features.iter().any(is_new));
        let vectors = if target == baseline { Self::default() } else { Self::LOOP.with(Self::VECTORS) };
        Self::ALWAYS.with(scalar).with(vectors)
    }

    /// The reasons within these blocks of a function. Its callees have their own.
    pub fn within(blocks: &IndexSet<Block>) -> Self {
        let mut gain = if has_open_loop(blocks) { Self::LOOP } else { Self::default() };
        for instructions in blocks.iter().map(|block| block.instructions()) {
            if instructions.iter().filter(|instruction| instruction.is_binary()).count() >= STRAIGHT_LINE {
                gain = gain.with(Self::VECTORS);
            }
            gain = instructions.into_iter().map(Self::of).fold(gain, Self::with);
        }
        gain
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn of(instruction: Value) -> Self {
        let named =
            |name: &str| Self::of_rows(|starts, _| starts.iter().any(|start| name.starts_with(start)));
        let is_half = |value: Value| {
            value.ty().is_float() && matches!(&*format!("{:?}", value.ty()), "half" | "bfloat")
        };
        match instruction.op() {
            _ if instruction.ty().is_vector() || instruction.ty().is_scalable() => Self::VECTORS,
            Some(Op::Shl | Op::LShr | Op::AShr) if !instruction.operand(1).is_constant() => named("shift"),
            Some(Op::FPExt | Op::FPTrunc) if is_half(instruction) || is_half(instruction.operand(0)) => {
                named("half")
            }
            Some(Op::AtomicRMW | Op::AtomicCmpXchg) => named("atomic"),
            Some(Op::Load) if pointers::feature_words(instruction).is_some() => Self::VECTORS,
            Some(Op::Call | Op::Invoke) => match instruction.called_function() {
                // The optimizer may make a loop of it.
                Some(callee) if callee == instruction.function() => Self::VECTORS,
                Some(callee) if callee.is_declaration() => match callee.name().trim_start_matches("llvm.") {
                    name if callee.is_intrinsic() && name.starts_with("mem") => {
                        let size = instruction.arguments().get(2).and_then(|size| size.unsigned());
                        if size.is_some_and(|size| INLINED_COPY.contains(&size)) {
                            Self::VECTORS
                        } else {
                            Self(0)
                        }
                    }
                    name => named(name),
                },
                _ => Self(0),
            },
            _ => Self(0),
        }
    }

    fn of_rows(holds: impl Fn(&[&str], &[&str]) -> bool) -> Self {
        Self(
            SCALAR
                .iter()
                .zip(0..)
                .map(|((names, features), row)| u16::from(holds(names, features)) << row)
                .sum(),
        )
    }
}

/// Whether control can go round without passing anything that stops the vectorizer.
fn has_open_loop(blocks: &IndexSet<Block>) -> bool {
    let open = blocks.iter().copied().filter(|block| !block.instructions().into_iter().any(stops_vectorizer));
    let mut ways_in: HashMap<Block, usize> = open.map(|block| (block, 0)).collect();
    for next in ways_in.keys().flat_map(|&block| warm::successors(block)).collect::<Vec<_>>() {
        ways_in.entry(next).and_modify(|count| *count += 1);
    }
    // Peel off the blocks that nothing leads to. What is left is in a cycle, or after one.
    let mut pending: Vec<Block> =
        ways_in.extract_if(|_, count| *count == 0).map(|(block, _)| block).collect();
    while let Some(block) = pending.pop() {
        for next in warm::successors(block) {
            ways_in.entry(next).and_modify(|count| *count -= 1);
            if ways_in.get(&next) == Some(&0) {
                ways_in.remove(&next);
                pending.push(next);
            }
        }
    }
    !ways_in.is_empty()
}

/// A call that will stay a call, or a step along a linked list.
fn stops_vectorizer<'c>(instruction: Value<'c>) -> bool {
    // A function with a `memory` attribute may be hoisted out of the loop, or have a vector form.
    let stays = |callee: Value| {
        let has = |name| instruction.call_has(Place::Function, name);
        !has("memory")
            && (callee.is_declaration() && !callee.is_intrinsic() || has("noinline") && !has("optnone"))
    };
    // For `p->next`, the value `p`.
    let followed = |value: Value<'c>| {
        let field = Some(value).filter(|value| value.is_load() && value.ty().is_pointer())?.pointer();
        Some(if field.is_address() { field.operand(0) } else { field })
    };
    match instruction.op() {
        Some(Op::Phi) => instruction.operands().any(|value| followed(value) == Some(instruction)),
        Some(Op::Store) => followed(instruction.operand(0))
            .is_some_and(|node| node.is_load() && node.pointer() == instruction.pointer()),
        _ => instruction.called_function().is_some_and(stays),
    }
}
