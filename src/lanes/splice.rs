//! Puts the vector code in the place of a run of lane loops, which stay as its fallback.

use super::access::Access;
use super::evaluate::fixed_address;
use super::obstacle::Attempt;
use super::overlap::Overlaps;
use super::run::{self, Run};
use super::widen::Widener;
use crate::llvm::{Block, Builder, Layout, Value};
use itertools::Itertools;
use std::ops::Range;

/// Says whether the scalar loops can still run.
pub fn join<'c>(layout: Layout, run: &Run<'_, 'c>, widener: &mut Widener<'_, 'c>) -> Attempt<bool> {
    let (first, last) = (run.first(), run.last().values.of);
    let (latch, exit) = (last.latch().expect("a latch"), run::after(last));
    let results = exit
        .phis()
        .into_iter()
        .map(|phi| widener.at_end(phi.incoming_from(latch).expect("an edge")).map(|value| (phi, value)));
    let results: Vec<_> = results.try_collect()?;
    let between = run.bodies.iter().skip(1).step_by(2).flat_map(|body| body.instructions.iter().copied());
    let escaping =
        between.filter(|value| value.users().into_iter().any(|user| run.position_of(user).is_none()));
    let escaping: Vec<_> =
        escaping.map(|value| widener.at_end(value).map(|made| (value, made))).try_collect()?;

    let (before, end) = (first.entry().expect("a preheader"), widener.builder.block());
    widener.builder.jump(exit);
    results.iter().for_each(|&(phi, value)| phi.add_incoming(value, end));
    before
        .terminator()
        .map_operands(|to| (to == first.header().as_value()).then(|| widener.entry.as_value()));
    Builder::at_end(widener.fallback).jump(first.header());
    first.header().rename_predecessor(before, widener.fallback);
    escaping.iter().for_each(|&(value, made)| value.merge_definition(made, end));

    let can_fall_back = !widener.fallback.predecessors().is_empty();
    if can_fall_back {
        isolate_arrays(layout, run, &widener.overlaps, widener.fallback);
    }
    Ok(can_fall_back)
}

/// Leaves vector code that was not finished with no way in.
pub fn abandon(widener: Widener) {
    widener.builder.unreachable();
    Builder::at_end(widener.fallback).unreachable();
    for block in std::iter::successors(Some(widener.entry), |block| block.next())
        .take_while(|&block| block != widener.fallback)
    {
        if !block.instructions().last().is_some_and(|last| last.is_terminator()) {
            Builder::at_end(block).unreachable();
        }
    }
}

/// The scalar loops index local arrays with a variable, which would keep those in memory on the fast path too.
/// So they work on copies.
fn isolate_arrays<'c>(layout: Layout, run: &Run<'_, 'c>, overlaps: &Overlaps<'c>, entry: Block<'c>) {
    let accesses = &overlaps.accesses;
    let is_outside = |value: Value<'c>| run.position_of(value).is_none();
    let loops = || run.bodies.iter().step_by(2).map(|body| body.values.of);
    let exits =
        loops().flat_map(|l| l.exits()).filter(|&(from, to)| !is_between(run, from, to)).collect_vec();
    let leaks_pointer =
        run.instructions().any(|value| value.ty().is_pointer() && value.users().into_iter().any(is_outside));
    let mut copies_back = Vec::new();
    for array in accesses
        .iter()
        .map(|access| access.family.root)
        .unique()
        .filter(|&root| root.is_alloca() && is_outside(root))
    {
        let (own, others): (Vec<usize>, Vec<usize>) =
            (0..accesses.len()).partition(|&i| accesses[i].family.root == array);
        let is_alone =
            !others.iter().any(|&other| own.iter().any(|&access| overlaps.may_share_object(access, other)));
        let into_array = run
            .instructions()
            .flat_map(Value::operands)
            .filter(|&o| is_outside(o) && super::loops::root(o) == array);
        let pointers: Option<Vec<_>> =
            into_array.unique().map(|pointer| Some((pointer, fixed_address(layout, pointer)?.1))).collect();
        let is_simple = own.iter().all(|&access| accesses[access].family.is_fixed())
            && array.operand(0).unsigned() == Some(1);
        let Some(pointers) =
            pointers.filter(|_| is_simple && is_alone && !leaks_pointer && only_addresses(run, array))
        else {
            continue;
        };

        let copy = Builder::at_entry(array.function()).alloca(array.allocated_type());
        copy.set_alignment(array.alignment());
        let builder = Builder::before(entry.terminator());
        for (pointer, bytes) in pointers {
            let moved = builder.offset(copy, bytes);
            run.instructions().for_each(|instruction| {
                instruction.map_operands(|operand| (operand == pointer).then_some(moved))
            });
        }
        let size = layout.size(array.allocated_type()) as i64;
        let own = || own.iter().map(|&access| &accesses[access]);
        copy_ranges(&builder, copy, array, &ranges(own(), size));
        copies_back.push((array, copy, ranges(own().filter(|access| access.is_store()), size)));
    }
    for (from, to) in exits.into_iter().filter(|_| !copies_back.is_empty()) {
        let builder = Builder::before(from.split_edge(to).terminator());
        copies_back.iter().for_each(|(array, copy, ranges)| copy_ranges(&builder, *array, *copy, ranges));
    }
}

/// Whether an edge goes from one loop of the run towards the next.
fn is_between<'c>(run: &Run<'_, 'c>, from: Block<'c>, to: Block<'c>) -> bool {
    let earlier = &run.bodies[..run.bodies.len() - 1];
    earlier
        .iter()
        .step_by(2)
        .any(|body| body.values.of.latch() == Some(from) && run::after(body.values.of) == to)
}

/// Whether the loops use pointers into the array only to access it, and to compare with each other.
fn only_addresses<'c>(run: &Run<'_, 'c>, array: Value<'c>) -> bool {
    let pointers = super::loops::spread([array], |_, user| {
        user.is_address() || user.is_phi() && run.position_of(user).is_some()
    });
    let uses = run
        .instructions()
        .filter(|instruction| instruction.operands().any(|operand| pointers.contains(&operand)));
    uses.into_iter().all(|user| match () {
        () if user.is_icmp() || user.is_phi() => user.operands().all(|operand| pointers.contains(&operand)),
        () if user.is_store() => !pointers.contains(&user.operand(0)),
        () => user.is_load() || user.is_address(),
    })
}

/// The bytes that the accesses cover, within an array of this size.
fn ranges<'a, 'c: 'a>(accesses: impl Iterator<Item = &'a Access<'c>>, size: i64) -> Vec<Range<i64>> {
    let extents = accesses.map(Access::extent).map(|extent| extent.start.max(0)..extent.end.min(size));
    let sorted = extents.filter(|extent| !extent.is_empty()).sorted_by_key(|extent| extent.start);
    sorted
        .coalesce(|a, b| if b.start < a.end { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) })
        .collect()
}

fn copy_ranges<'c>(builder: &Builder<'c>, to: Value<'c>, from: Value<'c>, ranges: &[Range<i64>]) {
    for range in ranges {
        builder.copy_memory(
            builder.offset(to, range.start),
            builder.offset(from, range.start),
            (range.end - range.start) as u64,
        );
    }
}
