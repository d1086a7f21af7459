//! Loops that each read one column of the same rows load nearly the same bytes. This makes one load of those.
//! It catches what [`super::run`] cannot join, because a struct is copied between the loops.

use super::access::hull;
use super::evaluate::distance;
use super::shuffle::slice;
use crate::llvm::{Block, Builder, Layout, Op, Value};
use itertools::Itertools;

pub fn loads<'c>(layout: Layout, block: Block<'c>) {
    let is_picked_from = |load: &Value| {
        load.is_load()
            && load.is_simple_access()
            && load.ty().is_vector()
            && !load.ty().lanes().is_power_of_two()
            && layout.bits(load.ty().element()).is_multiple_of(8)
            && load.users().iter().all(|user| user.op() == Some(Op::ShuffleVector))
    };
    for stretch in
        block.instructions().split(|i| i.has_side_effects() && !i.calls_intrinsic(&["llvm.lifetime"]))
    {
        let mut loads = stretch.iter().copied().filter(is_picked_from).collect_vec();
        while let Some(&first) = loads.first() {
            let size = layout.size(first.ty().element()) as i64;
            let lanes = first.ty().lanes() as i64;
            let start = |load: Value<'c>| {
                let bytes =
                    distance(layout, first.pointer(), load.pointer()).filter(|_| load.ty() == first.ty())?;
                (bytes % size == 0 && (bytes / size).abs() < lanes / 2).then_some(bytes / size)
            };
            let group = loads.iter().filter_map(|&load| Some((load, start(load)?))).collect_vec();
            loads.retain(|&load| load != first && group.iter().all(|&(member, _)| member != load));
            if group.len() > 1 {
                join(&group, size, lanes);
            }
        }
    }
}

/// Each load comes with its distance from the first, in elements.
fn join(group: &[(Value, i64)], size: i64, lanes: i64) {
    let (first, all) = (group[0].0, hull(group.iter().map(|&(_, start)| start..start + lanes)));
    let builder = Builder::before(first);
    let ty = first.ty().element().vector((all.end - all.start) as usize);
    let whole = builder.load(ty, builder.offset(first.pointer(), all.start * size), 1);
    for &(load, start) in group {
        let at = (start - all.start) as usize;
        load.replace(slice(&Builder::before(load), whole, at..at + lanes as usize));
    }
}
