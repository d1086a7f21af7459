//! Takes one function from lane loops to vector code.

use super::body::Body;
use super::find::LANE_LOOP;
use super::loops::Loop;
use super::obstacle::Obstacle;
use super::run::{self, Run};
use super::unroll::{self, LEAVE};
use super::widen::Widener;
use super::{accumulate, frame, reshape, splice, unmask, widest};
use crate::diagnostic::Location;
use crate::llvm::{Block, Layout, Machine, Value};
use crate::target::Target;
use indexmap::IndexMap;

/// Gives each loop one way in, its test at the end, and its invariants outside.
const CANONICAL: &str =
    "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm)";
const UNROLL: &str = "loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound>";
/// Unrolling one loop can make the trip count of the next one inside it constant.
const UNROLL_ROUNDS: usize = 4;
/// The analysis of a run is quadratic in its length.
const MAX_BODIES: usize = 129;
const LONG: usize = 32;

pub struct Outcome {
    pub location: Option<Location>,
    pub width: usize,
    pub obstacle: Option<Obstacle>,
}

pub fn function(machine: &Machine, layout: Layout, target: &Target, function: Value) -> Vec<Outcome> {
    frame::fix(layout, function);
    reshape::counters::allow_rotation(layout, function);
    machine.run_on(function, &format!("loop-mssa(loop-rotate),correlated-propagation,{CANONICAL}"));
    reshape::counters::merge(layout, function);
    for _ in 0..UNROLL_ROUNDS {
        if !unroll::choose(layout, &Loop::root(function)) {
            break;
        }
        machine.run_on(function, &format!("{UNROLL},{CANONICAL}"));
    }
    let outcomes = all_runs(machine, layout, target, function);
    machine
        .run_on(function, "simplifycfg,sroa,early-cse,instcombine<no-verify-fixpoint>,dse,loop-mssa(licm)");
    function.blocks().into_iter().for_each(|block| widest::loads(layout, block));
    for around in
        Loop::root(function).descendants().into_iter().rev().filter(|around| !around.has_note(LEAVE))
    {
        accumulate::run(around);
        unmask::run(layout, around);
        unroll::renaming(layout, around);
    }
    outcomes
}

fn all_runs(machine: &Machine, layout: Layout, target: &Target, function: Value) -> Vec<Outcome> {
    reshape::run(machine, layout, function);

    let root = Loop::root(function);
    let loops = root.descendants();
    let mut waiting: IndexMap<Block, &Loop> =
        loops.iter().filter(|l| unroll::is_vector(layout, l)).map(|&l| (l.header(), l)).collect();
    loops.iter().for_each(|any| any.set_note(LEAVE, false));
    loops.iter().for_each(|any| any.set_note(LANE_LOOP, false));
    let (none, mut outcomes) = (Loop::default(), Vec::new());
    while let Some((_, first)) = waiting.shift_remove_index(0) {
        let Some((width, body)) = Body::of(layout, first).filter(|&(width, _)| width > 1) else { continue };
        let location = first.location();
        match body.and_then(|body| vectorize_from(layout, target, extend(layout, body, &none, &waiting))) {
            Ok(done) => outcomes
                .extend(done.into_iter().map(|(header, outcome)| (waiting.shift_remove(&header), outcome).1)),
            Err(obstacle) => outcomes.push(Outcome { location, width, obstacle: Some(obstacle) }),
        }
    }
    function.remove_unreachable_blocks();
    function.freeze_masked_loads();
    outcomes
}

/// A lane loop, and those that directly follow it.
fn extend<'a, 'c>(
    layout: Layout<'a>,
    first: Body<'a, 'c>,
    none: &'a Loop<'c>,
    waiting: &IndexMap<Block<'c>, &'a Loop<'c>>,
) -> Vec<Body<'a, 'c>> {
    let start = first.values.of.entry().expect("a preheader").terminator();
    let mut bodies = vec![first];
    while bodies.len() < MAX_BODIES {
        let run = Run::new(&bodies);
        let Some((code, header)) =
            run::between(run.last().values.of, |value| run.position_of(value).is_none(), start)
        else {
            break;
        };
        let Some((2.., Ok(next))) = waiting.get(&header).and_then(|next| Body::of(layout, next)) else {
            break;
        };
        bodies.extend([Body::straight(layout, none, code), next]);
    }
    bodies
}

/// Vectorizes as many of the loops as can go together, and at least the first.
fn vectorize_from<'c>(
    layout: Layout,
    target: &Target,
    mut bodies: Vec<Body<'_, 'c>>,
) -> Result<Vec<(Block<'c>, Outcome)>, Obstacle> {
    loop {
        let run = Run::new(&bodies);
        let attempt = run.overlaps(layout).and_then(|overlaps| {
            let mut widener = Widener::new(layout, target, &run, overlaps);
            let made = widener.make().and_then(|()| splice::join(layout, &run, &mut widener));
            made.map_err(|obstacle| (widener.position, obstacle)).inspect_err(|_| splice::abandon(widener))
        });
        match attempt {
            Err((_, obstacle)) if bodies.len() == 1 => return Err(obstacle),
            Err((position, _)) => bodies.truncate(position.clamp(1, bodies.len() - 1).saturating_sub(1) | 1),
            Ok(_) => break,
        }
    }
    let outcome = |body: &Body<'_, 'c>| {
        let scalar = body.values.of;
        // What is left of a long loop that ends early is worth LLVM's own vectorizer.
        let is_left = body.lanes < LONG || body.is_sure_to_finish();
        [scalar]
            .into_iter()
            .chain(scalar.descendants())
            .for_each(|fallback| fallback.set_note(LEAVE, is_left));
        // Adding the lanes up once, after the work, costs little.
        let is_slow = body.chains.iter().any(|chain| chain.is_ordered() && chain.start.is_phi());
        let obstacle = is_slow.then_some(Obstacle::OrderedSum);
        (scalar.header(), Outcome { location: scalar.location(), width: body.lanes, obstacle })
    };
    Ok(bodies.iter().step_by(2).map(outcome).collect())
}
