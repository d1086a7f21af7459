//! Portable code reads and writes a word one byte at a time. This makes one access of those bytes.

use crate::lanes::evaluate::distance;
use crate::llvm::{Block, Builder, Layout, Op, Value};
use itertools::Itertools;

/// An access to one byte, and that byte's position in a word, in bits.
type Piece<'c> = (Value<'c>, u64);

pub fn join_loads(layout: Layout, block: Block) {
    // From the end, so that a whole word comes before its halves.
    for word in block.instructions().into_iter().rev() {
        if !word.is_used() && !word.has_side_effects() && !word.is_terminator() && !word.is_phi() {
            word.erase();
        } else if word.op() == Some(Op::Or) && word.ty().is_integer() {
            join_load(layout, word);
        }
    }
}

fn join_load(layout: Layout, word: Value) -> Option<()> {
    let pieces = loaded(word, 16)?.into_iter().sorted_by_key(|&(_, bits)| bits).collect_vec();
    let (first, is_swapped) = order(layout, &pieces).filter(|_| pieces[0].1 == 0)?;
    let is_piece = |instruction: &Value| pieces.iter().any(|(load, _)| load == instruction);
    let earlier = std::iter::successors(word.previous(), |instruction| instruction.previous());
    let together = earlier.skip_while(|i| !is_piece(i)).take_while(|i| !i.has_side_effects());
    let loads = together.filter(is_piece).take(pieces.len()).collect_vec();
    (loads.len() == pieces.len()).then_some(())?;

    let builder = Builder::before(loads[0]);
    let whole = builder.load(word.ty().integer(8 * loads.len() as u32), first.pointer(), first.alignment());
    word.replace(builder.resize(swapped(&builder, whole, is_swapped), word.ty(), false));
    Some(())
}

/// The loads whose bytes make up a value.
fn loaded(value: Value, depth: u32) -> Option<Vec<Piece>> {
    let operand = |position| loaded(value.operand(position), depth.checked_sub(1)?);
    match value.op()? {
        Op::Load if is_byte(value) => Some(vec![(value, 0)]),
        Op::ZExt => operand(0),
        Op::Or => Some([operand(0)?, operand(1)?].concat()).filter(|pieces| pieces.len() <= 8),
        Op::Shl => {
            let by = value.operand(1).unsigned().filter(|&by| by < 64)?;
            let moved =
                |(load, bits)| (bits + by + 8 <= value.ty().width().into()).then_some((load, bits + by));
            operand(0)?.into_iter().map(moved).collect()
        }
        _ => None,
    }
}

pub fn join_stores(layout: Layout, block: Block) {
    let effects = block.instructions().into_iter().filter(|i| i.touches_memory() || i.has_side_effects());
    let effects = effects.collect_vec();
    let mut rest = &effects[..];
    while !rest.is_empty() {
        let joined =
            [8, 4, 2].into_iter().find(|&n| rest.get(..n).and_then(|s| join_store(layout, s)).is_some());
        rest = &rest[joined.unwrap_or(1)..];
    }
}

fn join_store<'c>(layout: Layout, stores: &[Value<'c>]) -> Option<()> {
    let sources: Vec<(Value, u64)> = stores.iter().map(|&store| stored(store)).collect::<Option<_>>()?;
    let word = sources.iter().map(|&(word, _)| word).all_equal_value().ok()?;
    let pieces = stores.iter().zip(&sources).map(|(&store, &(_, bits))| (store, bits));
    let pieces = pieces.sorted_by_key(|&(_, bits)| bits).collect_vec();
    let (first, is_swapped) = order(layout, &pieces)?;

    let builder = Builder::before(stores[stores.len() - 1]);
    let shifted = builder.binary(Op::LShr, word, word.ty().constant(pieces[0].1 as i64));
    let whole = builder.resize(shifted, word.ty().integer(8 * stores.len() as u32), false);
    builder.store(swapped(&builder, whole, is_swapped), first.pointer(), first.alignment());
    stores.iter().for_each(|store| store.erase());
    Some(())
}

/// The word that a store writes one byte of, and that byte's position.
fn stored(store: Value) -> Option<(Value, u64)> {
    let byte = (store.is_store() && is_byte(store)).then(|| store.operand(0))?;
    let part = (byte.op()? == Op::Trunc).then(|| byte.operand(0))?;
    let bits = (part.op() == Some(Op::LShr)).then(|| part.operand(1).unsigned()).flatten();
    let bits = bits.filter(|&bits| bits <= u64::from(part.ty().width()) - 8);
    Some(bits.map_or((part, 0), |bits| (part.operand(0), bits)))
}

fn is_byte(access: Value) -> bool {
    access.is_simple_access() && access.accessed_type() == access.ty().integer(8)
}

/// For adjacent bytes from the least significant up: the one at the lowest address, and whether it is the last.
fn order<'c>(layout: Layout, pieces: &[Piece<'c>]) -> Option<(Value<'c>, bool)> {
    let step = |(a, b): (&Piece<'c>, &Piece<'c>)| {
        distance(layout, a.0.pointer(), b.0.pointer()).filter(|_| b.1 == a.1 + 8)
    };
    match pieces.iter().tuple_windows().map(step).all_equal_value().ok()?? {
        _ if !pieces.len().is_power_of_two() => None,
        1 => Some((pieces[0].0, false)),
        -1 => Some((pieces[pieces.len() - 1].0, true)),
        _ => None,
    }
}

/// Every supported target is little-endian.
fn swapped<'c>(builder: &Builder<'c>, word: Value<'c>, is_swapped: bool) -> Value<'c> {
    if is_swapped { builder.intrinsic("llvm.bswap", &[word.ty()], &[word]) } else { word }
}
