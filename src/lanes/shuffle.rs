//! Constant rearrangements of vectors, in steps that CPUs have.

use crate::llvm::{Builder, Value};
use itertools::Itertools;
use std::ops::Range;

pub fn slice<'c>(builder: &Builder<'c>, vector: Value<'c>, lanes: Range<usize>) -> Value<'c> {
    if lanes.len() == vector.ty().lanes() { vector } else { builder.permute(vector, lanes.map(Some)) }
}

/// The vectors, end to end.
pub fn concatenate<'c>(builder: &Builder<'c>, vectors: &[Value<'c>]) -> Value<'c> {
    if let [only] = vectors {
        return *only;
    }
    let (left, right) = vectors.split_at(vectors.len().next_power_of_two() / 2);
    let halves = [left, right].map(|half| concatenate(builder, half));
    let [first, second] = halves.map(|half| half.ty().lanes());
    let size = first.max(second);
    let [left, right] = halves.map(|half| match half.ty().lanes() {
        lanes if lanes == size => half,
        lanes => builder.permute(half, (0..size).map(|lane| (lane < lanes).then_some(lane))),
    });
    builder.shuffle(left, right, &(0..first).chain(size..size + second).map(Some).collect_vec())
}

/// A vector of lanes from any vectors.
pub fn pick<'c>(builder: &Builder<'c>, picks: &[(Value<'c>, usize)]) -> Value<'c> {
    let sources = picks.iter().map(|&(source, _)| source).unique().collect_vec();
    let start = |source| {
        sources.iter().take_while(|&&other| other != source).map(|other| other.ty().lanes()).sum::<usize>()
    };
    builder.permute(
        concatenate(builder, &sources),
        picks.iter().map(|&(source, lane)| Some(start(source) + lane)),
    )
}

/// Turns a row for each lane into a vector for each column. `block` is the number of elements in 128 bits.
pub fn rows_to_columns<'c>(builder: &Builder<'c>, rows: &[Value<'c>], block: usize) -> Vec<Value<'c>> {
    let size = rows[0].ty().lanes();
    let stacked = (0..size)
        .map(|first| concatenate(builder, &rows[first..].iter().copied().step_by(size).collect_vec()));
    // Blocks go first, because the CPU can move them as it loads.
    transpose_elements(builder, transpose_blocks(builder, stacked.collect(), block), block)
}

/// The inverse of [`rows_to_columns`].
pub fn columns_to_rows<'c>(builder: &Builder<'c>, columns: &[Value<'c>], block: usize) -> Vec<Value<'c>> {
    let size = columns.len();
    let stacked = transpose_blocks(builder, transpose_elements(builder, columns.to_vec(), block), block);
    let row =
        |lane: usize| slice(builder, stacked[lane % size], lane - lane % size..lane - lane % size + size);
    (0..columns[0].ty().lanes()).map(row).collect()
}

/// Transposes each square that fits in 128 bits, by interleaving.
fn transpose_elements<'c>(builder: &Builder<'c>, vectors: Vec<Value<'c>>, block: usize) -> Vec<Value<'c>> {
    let (size, lanes) = (block.min(vectors.len()), vectors[0].ty().lanes());
    let zip = |a, b, half: usize| {
        let source = |lane: usize| lane % 2 * lanes + lane - lane % size + half * size / 2 + lane % size / 2;
        builder.shuffle(a, b, &(0..lanes).map(|lane| Some(source(lane))).collect_vec())
    };
    let round = |square: Vec<Value<'c>>, _| {
        (0..size).map(|i| zip(square[i / 2], square[i / 2 + size / 2], i % 2)).collect()
    };
    vectors.chunks(size).flat_map(|square| (0..size.ilog2()).fold(square.to_vec(), round)).collect()
}

/// Transposes the squares themselves, by taking even and odd blocks.
fn transpose_blocks<'c>(builder: &Builder<'c>, mut vectors: Vec<Value<'c>>, block: usize) -> Vec<Value<'c>> {
    let (size, lanes) = (vectors.len(), vectors[0].ty().lanes());
    let blocks = (size / block).max(1);
    let unzip = |a, b, odd: usize| {
        let source = |lane: usize| {
            let wanted = lane % size / block * 2 + odd;
            wanted / blocks * lanes + lane - lane % size + wanted % blocks * block + lane % block
        };
        builder.shuffle(a, b, &(0..lanes).map(|lane| Some(source(lane))).collect_vec())
    };
    for _ in 0..blocks.ilog2() {
        let next = |i: usize| {
            let (group, half) = (i / block, blocks / 2);
            let first = group % half * 2 * block + i % block;
            unzip(vectors[first], vectors[first + block], group / half)
        };
        vectors = (0..size).map(next).collect();
    }
    vectors
}
