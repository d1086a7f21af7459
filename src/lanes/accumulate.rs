//! Keeps a sum in a vector across the loop around a lane loop, and adds its lanes once, afterwards.

use super::chain::{Chain, Combine};
use super::loops::Loop;
use crate::llvm::{Builder, Op, Value};
use itertools::Itertools;
use std::collections::HashMap;

/// The loop must be in LCSSA form.
pub fn run(around: &Loop) {
    for phi in around.header().phis().into_iter().filter(|phi| phi.ty().is_integer()) {
        if let Ok(chain) = Chain::with_results(around, phi) {
            hoist(around, &chain);
        }
    }
}

fn hoist<'c>(around: &Loop<'c>, chain: &Chain<'c>) -> Option<()> {
    let name = match chain.combine {
        Combine::Binary(op) => format!("{op:?}").to_lowercase(),
        Combine::Extreme(name) => name.into(),
        Combine::Set(_) => return None,
    };
    // The reduction that a link combines with, and its position.
    let reduction = |link: Value<'c>| {
        let is_reduction = |operand: &Value| {
            operand.calls_intrinsic(&[&format!("llvm.vector.reduce.{name}.")]) && operand.users() == [link]
        };
        link.operands()
            .enumerate()
            .find(|(_, operand)| is_reduction(operand))
            .filter(|_| !link.is_phi() && !matches!(link.op(), Some(Op::Sub | Op::Select)))
    };
    // x86 and NEON multiply pairs of 16-bit lanes and add the two products in one instruction.
    let is_paired = |lanes: Value| {
        let is_short =
            |factor: Value| factor.op() == Some(Op::SExt) && factor.operand(0).ty().element().width() <= 16;
        let is_product = lanes.op() == Some(Op::Mul)
            && lanes.operands().any(is_short)
            && lanes.ty().element().width() == 32;
        name == "add" && is_product && lanes.ty().lanes().is_multiple_of(8)
    };
    let kept_type =
        |lanes: Value<'c>| lanes.ty().element().vector(lanes.ty().lanes() >> usize::from(is_paired(lanes)));
    let ty = chain
        .links
        .iter()
        .filter_map(|&link| reduction(link))
        .map(|(_, call)| kept_type(call.operand(0)))
        .all_equal_value()
        .ok()?;
    let results = chain
        .links
        .iter()
        .flat_map(|link| link.users())
        .filter(|&user| !around.contains(user))
        .unique()
        .collect_vec();
    results
        .iter()
        .all(|phi| phi.is_phi() && !phi.block().instructions().iter().any(|i| i.op() == Some(Op::LandingPad)))
        .then_some(())?;

    let builder = Builder::before(chain.phi);
    let (neutral, mut vectors) = (chain.neutral(&builder), HashMap::new());
    let phis = chain.links.iter().chain(&results).copied().filter(|link| link.is_phi()).collect_vec();
    vectors.extend(phis.iter().map(|&phi| (phi, Builder::before(phi).phi(ty))));
    let none = builder.splat(neutral, ty.lanes());
    for link in around.instructions().into_iter().filter(|link| chain.links.contains(link) && !link.is_phi())
    {
        let builder = Builder::before(link);
        let before =
            *link.operands().find_map(|operand| vectors.get(&operand)).expect("a link follows another");
        let vector = match reduction(link) {
            _ if link.op() == Some(Op::Select)
                && link.operands().skip(1).all(|arm| vectors.contains_key(&arm)) =>
            {
                builder.select(link.operand(0), vectors[&link.operand(1)], vectors[&link.operand(2)])
            }
            Some((position, call)) => {
                link.set_operand(position, neutral);
                let lanes = call.operand(0);
                let every_other =
                    |first| builder.permute(lanes, (first..lanes.ty().lanes()).step_by(2).map(Some));
                let lanes = if is_paired(lanes) {
                    builder.binary(Op::Add, every_other(0), every_other(1))
                } else {
                    lanes
                };
                super::operation::apply(&builder, link, &[before, lanes])
            }
            None => before,
        };
        link.drop_assumptions();
        vectors.insert(link, vector);
    }
    for &phi in &phis {
        phi.incoming().into_iter().for_each(|(value, from)| {
            vectors[&phi].add_incoming(*vectors.get(&value).unwrap_or(&none), from)
        });
    }
    for result in results {
        let users = result.users();
        let builder = Builder::before(
            *result.block().instructions().iter().find(|i| !i.is_phi()).expect("a terminator"),
        );
        let total = chain.finish(&builder, result, vectors[&result]);
        users.into_iter().for_each(|user| user.map_operands(|operand| (operand == result).then_some(total)));
    }
    Some(())
}
