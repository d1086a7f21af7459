//! Readies the loops' counters and tests, before any loop is unrolled.

use crate::lanes::evaluate::{Evaluator, distance};
use crate::lanes::find::LANE_LOOP;
use crate::lanes::loops::Loop;
use crate::llvm::{Builder, Layout, Op, Value};

/// LLVM does not move a loop's count to its end if another test is there. This gives such a loop a plain end.
pub fn allow_rotation(layout: Layout, function: Value) {
    let root = Loop::root(function);
    for lanes in root.descendants().into_iter().filter(|l| l.has_note(LANE_LOOP)) {
        let (header, latch) = (lanes.header(), lanes.latch().expect("the note is on it"));
        let counts_first =
            || Evaluator::trip_of(layout, lanes, false).is_some_and(|trip| trip.exiting == header);
        if latch != header && latch.terminator().is_branch() && latch.successors().len() > 1 && counts_first()
        {
            lanes.set_note(LANE_LOOP, false);
            let end = latch.split_edge(header).terminator();
            Builder::before(end).intrinsic("llvm.sideeffect", &[], &[]);
            end.set_loop_note(LANE_LOOP, true);
        }
    }
}

/// LLVM often keeps `at` and `at + lanes` as two counters. This makes the second the first plus a constant again,
/// so that a loop from the one to the other has a known trip count.
pub fn merge(layout: Layout, function: Value) {
    let root = Loop::root(function);
    for around in root.descendants().into_iter().filter(|l| l.inner.iter().any(|l| l.has_note(LANE_LOOP))) {
        let is_bound = |user: &Value| user.is_icmp() && around.inner_with(user.block()).is_some();
        let counters = around.header().phis();
        for &ahead in counters.iter().filter(|phi| phi.users().iter().any(is_bound)) {
            let mut others = counters.iter().filter(|&&behind| behind != ahead && behind.is_used());
            others.find_map(|&behind| express(layout, around, ahead, behind));
        }
    }
}

fn express<'c>(layout: Layout, around: &Loop<'c>, ahead: Value<'c>, behind: Value<'c>) -> Option<()> {
    let [(start, next), (its_start, its_next)] =
        [around.start_and_next(ahead)?, around.start_and_next(behind)?];
    let (lead, step) = (distance(layout, its_start, start)?, distance(layout, ahead, next)?);
    let its_step = if its_next == ahead { lead } else { distance(layout, behind, its_next)? };
    (step == its_step).then_some(())?;

    let builder = Builder::before(around.header().instructions().into_iter().find(|i| !i.is_phi())?);
    ahead.replace_uses(match behind.ty().is_pointer() {
        true => builder.offset(behind, lead),
        false => builder.binary(Op::Add, behind, behind.ty().constant(lead)),
    });
    Some(())
}
