//! Finds the calls whose arguments are constant in each trip of a loop, such as `f(i)` for each lane `i`.
//!
//! Such a call becomes a load from a table of its results, which leaves the loop for the vectorizer.

use crate::llvm::{Block, Builder, Op, Value};
use indexmap::IndexSet;
use itertools::Itertools;
use std::collections::HashSet;
use std::iter;

/// The most results to work out for one call.
const TRIP_LIMIT: usize = 1024;
/// The most operations between a counter and an argument.
const DEPTH: usize = 8;

/// The loop counters that a call's arguments depend on, each with every value that the call can see.
pub struct Counters<'c>(Vec<(Value<'c>, Vec<i64>)>);

impl<'c> Counters<'c> {
    pub fn of(call: Value<'c>) -> Option<Self> {
        let mut phis = IndexSet::new();
        call.arguments().into_iter().try_for_each(|argument| inputs(argument, &mut phis, DEPTH))?;
        let counters: Vec<_> =
            phis.into_iter().map(|phi| Some((phi, values(phi, call.block())?))).collect::<Option<_>>()?;
        let trips = counters.iter().try_fold(1, |trips, (_, values)| {
            Some(trips * values.len()).filter(|&trips| trips <= TRIP_LIMIT)
        })?;
        (trips > 0 && !counters.is_empty()).then_some(Self(counters))
    }

    /// The arguments in each trip, with the last counter running fastest.
    pub fn arguments(&self, call: Value<'c>) -> Option<Vec<Vec<Value<'c>>>> {
        let each =
            self.0.iter().map(|(phi, values)| values.iter().map(|&value| (*phi, phi.ty().constant(value))));
        let at = |known: Vec<_>| {
            call.arguments().into_iter().map(|argument| folded(argument, &known, DEPTH)).collect()
        };
        each.multi_cartesian_product().map(at).collect()
    }

    /// Whether the first trip is sure to get to this block.
    pub fn start_in(&self, block: Block<'c>) -> bool {
        let known: Vec<_> = self.0.iter().map(|(phi, values)| (*phi, phi.ty().constant(values[0]))).collect();
        let path = |header| iter::successors(Some(header), |&from| successor(from, &known)).take(DEPTH);
        known.iter().all(|(phi, _)| path(phi.block()).contains(&block))
    }

    /// The number of the current trip, in that order.
    pub fn index(&self, builder: &Builder<'c>) -> Value<'c> {
        let long = self.0[0].0.ty().integer(64);
        self.0.iter().fold(long.zero(), |outer, (phi, values)| {
            let step = values.get(1).map_or(1, |second| second - values[0]);
            let distance =
                builder.binary(Op::Sub, builder.resize(*phi, long, true), long.constant(values[0]));
            let rows = builder.binary(Op::Mul, outer, long.constant(values.len() as i64));
            builder.binary(Op::Add, rows, builder.binary(Op::SDiv, distance, long.constant(step)))
        })
    }
}

/// Collects the phis that a value is computed from, if it depends on nothing else.
fn inputs<'c>(value: Value<'c>, phis: &mut IndexSet<Value<'c>>, depth: usize) -> Option<()> {
    if value.is_phi() {
        phis.insert(value);
    } else if !value.is_constant() {
        is_operation(value, depth).then_some(())?;
        value.operands().try_for_each(|operand| inputs(operand, phis, depth - 1))?;
    }
    Some(())
}

fn is_operation(value: Value, depth: usize) -> bool {
    depth > 0 && value.is_instruction() && !value.is_phi() && !value.is_alloca() && !value.has_side_effects()
}

/// A value as a constant, given those of some phis.
fn folded<'c>(value: Value<'c>, known: &[(Value<'c>, Value<'c>)], depth: usize) -> Option<Value<'c>> {
    let given = known.iter().find(|(phi, _)| *phi == value).map(|(_, constant)| *constant);
    given.or(value.is_constant().then_some(value)).or_else(|| {
        is_operation(value, depth).then_some(())?;
        let operands: Vec<_> =
            value.operands().map(|operand| folded(operand, known, depth - 1)).collect::<Option<_>>()?;
        value.simplified(&operands).filter(|result| result.is_constant())
    })
}

/// Where a block goes on to, if those phis decide it.
fn successor<'c>(block: Block<'c>, known: &[(Value<'c>, Value<'c>)]) -> Option<Block<'c>> {
    let branch = Some(block.terminator()).filter(|last| last.op() == Some(Op::Br))?;
    let second = branch.operand_count() == 3 && folded(branch.operand(0), known, DEPTH)?.unsigned()? == 0;
    Some(block.successors()[usize::from(second)])
}

/// The values that a counter can have in a block, if they are few and evenly spaced.
fn values<'c>(phi: Value<'c>, block: Block<'c>) -> Option<Vec<i64>> {
    let [(start, entry), (next, latch)] =
        phi.incoming().into_iter().sorted_by_key(|(value, _)| !value.is_constant()).collect_array()?;
    let header = phi.block();
    let (mut body, mut pending) = (HashSet::from([header]), vec![latch]);
    while let Some(block) = pending.pop() {
        if body.insert(block) {
            pending.extend(block.predecessors());
        }
    }
    (!body.contains(&entry)).then_some(())?;
    let (mut values, mut current) = (Vec::new(), start);
    while values.len() <= TRIP_LIMIT {
        let known = [(phi, current)];
        let goes_to = |from| successor(from, &known);
        let leaves_at_top = goes_to(header).is_some_and(|to| !body.contains(&to));
        if !leaves_at_top || block == header || !body.contains(&block) {
            values.push(current.signed()?);
        }
        if leaves_at_top || goes_to(latch).is_some_and(|to| to != header) {
            let mut steps =
                values.iter().tuple_windows().map(|(a, b)| i32::try_from(b.checked_sub(*a)?).ok());
            return (steps.clone().all_equal() && steps.all(|step| step.is_some())).then_some(values);
        }
        current = folded(next, &known, DEPTH)?;
    }
    None
}
