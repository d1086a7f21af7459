//! Chooses the short loops to unroll, so that lane loops get constant trip counts and constant rows of their arrays.

use super::evaluate::Evaluator;
use super::find::LANE_LOOP;
use super::loops::{Loop, condition, is_pure, root, spread};
use crate::llvm::{Layout, Op, Value};

pub const UNROLL: &str = "llvm.loop.unroll.full";
/// Keeps LLVM from unrolling or vectorizing a loop.
pub const LEAVE: &str = "llvm.loop.disable_nonforced";

/// The most iterations and resulting instructions, where unrolling lets an array become registers.
const FOR_REGISTERS: (usize, usize) = (32, 8000);
/// The same for an array that is used as a ring, and so has fewer rows than there are iterations.
const FOR_A_RING: (usize, usize) = (128, 12000);
/// The same, where it only lets neighbouring accesses be joined.
const FOR_NEIGHBOURS: (usize, usize) = (32, 1500);

/// The most resulting instructions, where it saves only moves. More would not fit the CPU's cache of them.
const FOR_RENAMING: usize = 1500;

/// Notes what to do with each loop, and says whether there is any to unroll.
pub fn choose(layout: Layout, root: &Loop) -> bool {
    root.inner.iter().for_each(|outermost| _ = visit(layout, outermost, false));
    root.descendants()
        .iter()
        .any(|candidate| candidate.has_note(UNROLL) && Evaluator::trip_of(layout, candidate, false).is_some())
}

/// Whether the loop is to become vector operations. Of two nested lane loops, that is the inner.
pub fn is_vector(layout: Layout, candidate: &Loop) -> bool {
    let is_wide = |l: &Loop| {
        l.has_note(LANE_LOOP) && Evaluator::trip_of(layout, l, false).is_none_or(|trip| trip.count > 1)
    };
    is_wide(candidate) && !candidate.descendants().into_iter().any(is_wide)
}

/// Returns the number of instructions that the loop will have.
fn visit(layout: Layout, this: &Loop, in_lane_loop: bool) -> usize {
    let is_vector = is_vector(layout, this);
    let own = this
        .blocks
        .iter()
        .filter(|&&block| this.inner_with(block).is_none())
        .map(|block| block.instructions().len());
    let size = own.sum::<usize>()
        + this.inner.iter().map(|inner| visit(layout, inner, in_lane_loop || is_vector)).sum::<usize>();
    let holds_lanes = this.descendants().iter().any(|inner| inner.has_note(LANE_LOOP));
    if !(holds_lanes || in_lane_loop || this.has_note(LANE_LOOP)) {
        return size;
    }
    let count = Evaluator::trip_of(layout, this, false).map(|trip| trip.count);
    let is_worth = |count: usize| {
        count == 1
            || limits(this, in_lane_loop)
                .is_some_and(|(iterations, total)| count <= iterations && count * size <= total)
    };
    let count =
        count.filter(|&count| !is_vector && !this.has_note("llvm.loop.unroll.disable") && is_worth(count));
    this.set_note(LEAVE, count.is_none());
    if count.is_some() {
        this.set_note(UNROLL, true);
    }
    size * count.unwrap_or(1)
}

/// How far to go for this loop, by what its counter is used for.
fn limits(this: &Loop, in_lane_loop: bool) -> Option<(usize, usize)> {
    let is_counter = |phi: &Value| {
        this.start_and_next(*phi).is_some_and(|(start, next)| {
            (start.is_constant() || start.ty().is_pointer())
                && is_pure(next)
                && next.operands().all(|o| o == *phi || !this.contains(o))
        })
    };
    let is_table = |load: Value| {
        load.is_load() && root(load.pointer()).is_variable() && root(load.pointer()).is_read_only()
    };
    let counters = this.header().phis().into_iter().filter(is_counter);
    let counted =
        spread(counters, |_, user| this.contains(user) && (is_pure(user) || user.is_phi() || is_table(user)));
    let accesses =
        this.instructions().into_iter().filter(|i| i.is_access() && counted.contains(&i.pointer()));
    let objects: Vec<Value> = accesses.map(|access| root(access.pointer())).collect();
    let mut inner_tests = this
        .descendants()
        .into_iter()
        .filter_map(|inner| condition(inner.latch().filter(|_| inner.has_note(LANE_LOOP))?));
    let is_ring = counted.iter().any(|value| matches!(value.op(), Some(Op::And | Op::URem | Op::SRem)));
    let is_next_to_lanes = in_lane_loop || this.inner.iter().any(|inner| inner.has_note(LANE_LOOP));
    match objects.iter().any(|object| object.is_alloca()) || inner_tests.any(|test| counted.contains(&test)) {
        true => Some(if is_ring || in_lane_loop { FOR_A_RING } else { FOR_REGISTERS }),
        false => (is_next_to_lanes && !objects.is_empty()).then_some(FOR_NEIGHBOURS),
    }
}

/// Notes a short loop for unrolling if it passes vectors from one variable to another, which then costs nothing.
pub fn renaming(layout: Layout, this: &Loop) {
    let is_renamed = |&phi: &Value| {
        phi.ty().is_vector()
            && this.start_and_next(phi).is_some_and(|(_, next)| next != phi && this.is_header_phi(next))
    };
    let is_short = || {
        Evaluator::trip_of(layout, this, false)
            .is_some_and(|trip| trip.count * this.instructions().len() <= FOR_RENAMING)
    };
    if this.inner.is_empty()
        && this.header().phis().iter().any(is_renamed)
        && !this.has_note("llvm.loop.unroll.disable")
        && is_short()
    {
        this.set_note(UNROLL, true);
    }
}
