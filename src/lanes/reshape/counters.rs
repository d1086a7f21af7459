//! Rotating `for (; at + lanes <= n; at += lanes)` leaves two counters, `at` and `at + lanes`. This makes one
//! the other plus a constant again, so that a loop from the one to the other has a known trip count.

use crate::lanes::evaluate::distance;
use crate::lanes::find::LANE_LOOP;
use crate::lanes::loops::Loop;
use crate::llvm::{Builder, Layout, Op, Value};
use itertools::Itertools;

pub fn run(layout: Layout, function: Value) {
    let root = Loop::root(function);
    for around in root.descendants().into_iter().filter(|l| l.inner.iter().any(|l| l.has_note(LANE_LOOP))) {
        around.header().phis().into_iter().for_each(|behind| _ = merge(layout, around, behind));
    }
}

fn merge<'c>(layout: Layout, around: &Loop<'c>, behind: Value<'c>) -> Option<()> {
    let (start, ahead) = around.start_and_next(behind)?;
    let is_bound = |user: &Value<'c>| user.is_icmp() && around.inner_with(user.block()).is_some();
    let is_counter = ahead != behind && around.is_header_phi(ahead) && ahead.users().iter().any(is_bound);
    let (ahead_start, next) = is_counter.then(|| around.start_and_next(ahead))??;
    let edges = [(start, ahead_start), (ahead, next)];
    let step = edges.into_iter().map(|(a, b)| distance(layout, a, b)).all_equal_value().ok()??;

    let builder = Builder::before(around.header().instructions().into_iter().find(|i| !i.is_phi())?);
    ahead.replace_uses(match behind.ty().is_pointer() {
        true => builder.offset(behind, step),
        false => builder.binary(Op::Add, behind, behind.ty().constant(step)),
    });
    Some(())
}
