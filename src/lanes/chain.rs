//! Reductions: a variable that each iteration only combines with something else.

use super::evaluate::logic;
use super::loops::{Loop, spread};
use super::obstacle::{Attempt, Obstacle};
use crate::llvm::{Builder, Op, Type, Value};
use indexmap::IndexSet;
use inkwell::IntPredicate;
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq)]
pub enum Combine<'c> {
    Binary(Op),
    /// `smin`, `smax`, `umin` or `umax`.
    Extreme(&'static str),
    /// Some lanes set it to this constant.
    Set(Value<'c>),
}

pub struct Chain<'c> {
    pub phi: Value<'c>,
    pub start: Value<'c>,
    /// Its value at the end of an iteration.
    pub last: Value<'c>,
    /// Its values along the way, the phi included.
    pub links: IndexSet<Value<'c>>,
    pub combine: Combine<'c>,
}

impl<'c> Chain<'c> {
    /// A chain of which the code after the loop sees only the last link.
    pub fn of(around: &Loop<'c>, phi: Value<'c>) -> Attempt<Self> {
        let chain = Self::with_results(around, phi)?;
        let is_seen = |link: &Value<'c>| link.users().iter().any(|&user| !around.contains(user));
        if chain.links.iter().any(|link| *link != chain.last && is_seen(link)) {
            Err(Obstacle::Carried)
        } else {
            Ok(chain)
        }
    }

    /// A chain of which the code after the loop may see any link.
    pub fn with_results(around: &Loop<'c>, phi: Value<'c>) -> Attempt<Self> {
        let (start, last) = around.start_and_next(phi).ok_or(Obstacle::Shape)?;
        let links = spread([phi], |_, user| around.contains(user));
        let steps: Vec<Option<Combine>> =
            links.iter().skip(1).map(|&link| step(link, &links)).try_collect()?;
        let combine = steps.iter().flatten().dedup().exactly_one().map_err(|_| Obstacle::Carried)?;

        let chain = Self { phi, start, last, combine: *combine, links };
        // With one addition in each lane, the lanes can be added in their own order.
        let is_once = |add: Value| around.inner_with(add.block()).is_none();
        let adds_once =
            chain.links.iter().filter(|link| link.is_binary()).exactly_one().is_ok_and(|&add| is_once(add));
        match () {
            () if !chain.links.contains(&last) => Err(Obstacle::Carried),
            () if chain.is_ordered() && !(adds_once && chain.combine == Combine::Binary(Op::FAdd)) => {
                Err(Obstacle::OrderedSum)
            }
            () => Ok(chain),
        }
    }

    pub fn is_ordered(&self) -> bool {
        self.phi.ty().is_float() && self.links.iter().any(|link| link.is_binary() && !link.may_reassociate())
    }

    /// What each lane starts from: a value that changes nothing when it is combined.
    pub fn neutral(&self, builder: &Builder<'c>) -> Value<'c> {
        let ty: Type = self.phi.ty();
        let lowest = || builder.binary(Op::Shl, ty.constant(1), ty.constant(i64::from(ty.width()) - 1));
        match self.combine {
            Combine::Binary(Op::And) | Combine::Extreme("umin") => ty.ones(),
            Combine::Binary(Op::Mul) => ty.constant(1),
            Combine::Binary(Op::FAdd) => builder.negate_float(ty.zero()),
            Combine::Binary(Op::FMul) => builder.cast(Op::UIToFP, ty.integer(8).constant(1), ty),
            Combine::Extreme("smax") => lowest(),
            Combine::Extreme("smin") => builder.not(lowest()),
            Combine::Set(value) => builder.not(value),
            _ => ty.zero(),
        }
    }

    /// The value after the loop, from the one before it and what each lane made of the neutral one.
    pub fn finish(&self, builder: &Builder<'c>, start: Value<'c>, lanes: Value<'c>) -> Value<'c> {
        let reduce = |name: &str, arguments: &[Value<'c>]| {
            builder.intrinsic(
                &format!("llvm.vector.reduce.{name}"),
                &[arguments[arguments.len() - 1].ty()],
                arguments,
            )
        };
        match self.combine {
            Combine::Binary(op @ (Op::FAdd | Op::FMul)) => {
                let total = reduce(&format!("{op:?}").to_lowercase(), &[start, lanes]);
                let operation =
                    self.links.iter().find(|link| link.is_binary()).filter(|_| !self.is_ordered());
                operation.into_iter().for_each(|&operation| total.copy_flags(operation));
                total
            }
            Combine::Binary(op) => {
                let bits =
                    matches!(op, Op::Or | Op::Add | Op::Xor).then(|| as_bits(builder, lanes)).flatten();
                builder.binary(
                    op,
                    start,
                    bits.unwrap_or_else(|| reduce(&format!("{op:?}").to_lowercase(), &[lanes])),
                )
            }
            Combine::Extreme(name) => {
                builder.intrinsic(&format!("llvm.{name}"), &[start.ty()], &[start, reduce(name, &[lanes])])
            }
            Combine::Set(value) => {
                let set = builder.icmp(IntPredicate::EQ, lanes, builder.splat(value, lanes.ty().lanes()));
                builder.select(reduce("or", &[builder.freeze(set)]), value, start)
            }
        }
    }
}

/// How one link combines, if it does more than choose between other links.
fn step<'c>(link: Value<'c>, links: &IndexSet<Value<'c>>) -> Attempt<Option<Combine<'c>>> {
    let linked = link.operands().positions(|operand| links.contains(&operand)).collect_vec();
    let extreme = ["smin", "smax", "umin", "umax"]
        .into_iter()
        .find(|name| link.calls_intrinsic(&[&format!("llvm.{name}.")]));
    let combine = match (link.op().ok_or(Obstacle::Carried)?, &linked[..]) {
        (Op::Select, [_]) if let Some((decides, _)) = logic(link) => {
            Combine::Binary(if decides { Op::Or } else { Op::And })
        }
        (op @ (Op::Select | Op::Phi), _) if op == Op::Phi || !linked.contains(&0) => {
            let mut others =
                link.operands().skip((op == Op::Select).into()).filter(|o| !links.contains(o)).dedup();
            return match (others.next(), others.next()) {
                (None, _) => Ok(None),
                (Some(value), None) if value.signed().is_some() => Ok(Some(Combine::Set(value))),
                _ => Err(Obstacle::Carried),
            };
        }
        (op @ (Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::FAdd | Op::FMul), [_]) => {
            Combine::Binary(op)
        }
        (Op::Sub, [0]) => Combine::Binary(Op::Add),
        (Op::FSub, [0]) => Combine::Binary(Op::FAdd),
        (Op::Call, [_]) => Combine::Extreme(extreme.ok_or(Obstacle::Carried)?),
        _ => return Err(Obstacle::Carried),
    };
    Ok(Some(combine))
}

/// If lane `i` holds `1 << i` or 0 by a condition, the lanes' union is that condition's bits.
fn as_bits<'c>(builder: &Builder<'c>, lanes: Value<'c>) -> Option<Value<'c>> {
    fn with<'c>(
        value: Value<'c>,
        truth: bool,
        tests: &mut IndexSet<Value<'c>>,
        depth: u32,
    ) -> Option<Value<'c>> {
        if value.is_constant() {
            return Some(value);
        }
        // Each lane must come from the same lane of the condition.
        let moves_lanes = matches!(value.op(), Some(Op::ShuffleVector | Op::InsertElement | Op::BitCast));
        value.ty().is_vector().then_some(())?;
        if value.ty().element() == value.ty().integer(1) {
            tests.insert(value);
            return Some(if truth { value.ty().ones() } else { value.ty().zero() });
        }
        (depth > 0 && !moves_lanes && super::loops::is_pure(value)).then_some(())?;
        value.simplified(
            &value
                .operands()
                .map(|operand| with(operand, truth, tests, depth - 1))
                .collect::<Option<Vec<_>>>()?,
        )
    }
    let (count, mut tests) = (lanes.ty().lanes(), IndexSet::new());
    let (set, clear) = (with(lanes, true, &mut tests, 5)?, with(lanes, false, &mut tests, 5)?);
    let is_bit = |lane: usize| {
        set.element(lane)
            .and_then(Value::unsigned)
            .is_some_and(|bit| Some(bit) == 1u64.checked_shl(lane as u32))
    };
    let test = tests
        .into_iter()
        .exactly_one()
        .ok()
        .filter(|_| clear.is_null() && set.is_constant() && (0..count).all(is_bit))?;
    Some(builder.resize(
        builder.cast(Op::BitCast, test, test.ty().integer(count as u32)),
        lanes.ty().element(),
        false,
    ))
}
