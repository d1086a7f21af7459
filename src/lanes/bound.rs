//! The least and the greatest value of an integer. LLVM's known bits round those off at every step.

use crate::llvm::{Op, Value};
use itertools::{Itertools, iproduct};

const DEPTH: u32 = 10;

/// Numbers of which one is the value, modulo two to its width.
type Span = (i128, i128);

/// Whether an integer of up to 64 bits, read as signed or not, always fits in so many. `at` is any instruction.
pub fn fits<'c>(value: Value<'c>, at: Value<'c>, bits: u32, signed: bool) -> bool {
    let ty = value.ty().scalar();
    ty.is_integer() && ty.width() <= 64 && within(read(value, at, signed, DEPTH), all(bits, signed))
}

fn all(bits: u32, signed: bool) -> Span {
    if signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
}

fn within(inner: Span, outer: Span) -> bool {
    outer.0 <= inner.0 && inner.1 <= outer.1
}

/// What the value may be, when it is read as signed or not.
fn read<'c>(value: Value<'c>, at: Value<'c>, signed: bool, depth: u32) -> Span {
    let (width, active) = (value.ty().scalar().width(), value.active_bits(at));
    let known = if active < width { (0, (1 << active) - 1) } else { all(width, signed) };
    let computed = span(value, at, depth).filter(|&span| within(span, all(width, signed)));
    computed.map_or(known, |(low, high)| (low.max(known.0), high.min(known.1)))
}

fn span<'c>(value: Value<'c>, at: Value<'c>, depth: u32) -> Option<Span> {
    if let Some(number) = value.signed() {
        return Some((number.into(), number.into()));
    }
    let is_scalar =
        |operand: Value| operand.ty().scalar().is_integer() && operand.ty().scalar().width() <= 64;
    (depth > 0 && value.is_instruction() && value.operand_count() > 0 && is_scalar(value.operand(0)))
        .then_some(())?;
    let operand = |position, signed| read(value.operand(position), at, signed, depth - 1);
    // Either reading will do for arithmetic that wraps.
    let either = |position| {
        let operand: Value = value.operand(position);
        let known = (0, (1 << operand.active_bits(at)) - 1);
        span(operand, at, depth - 1).filter(|span| span.1 - span.0 < known.1).unwrap_or(known)
    };
    let corners = |a: Span, b: Span, op: fn(i128, i128) -> Option<i128>| {
        let results: Option<Vec<i128>> = iproduct!([a.0, a.1], [b.0, b.1]).map(|(a, b)| op(a, b)).collect();
        results?.into_iter().minmax().into_option().filter(|&span| within(span, all(100, true)))
    };
    let power = || value.operand(1).unsigned().filter(|&bits| bits < 64).map(|bits| (1 << bits, 1 << bits));
    let positive = || value.operand(1).signed().filter(|&by| by > 0).map(|by| (by.into(), by.into()));
    let least = |a: i128, b: i128| Some(a.min(b));
    let greatest = |a: i128, b: i128| Some(a.max(b));
    match value.op()? {
        Op::Add => corners(either(0), either(1), i128::checked_add),
        Op::Sub => corners(either(0), either(1), i128::checked_sub),
        Op::Mul => corners(either(0), either(1), i128::checked_mul),
        Op::Shl => corners(either(0), power()?, i128::checked_mul),
        op @ (Op::LShr | Op::AShr) => corners(operand(0, op == Op::AShr), power()?, i128::checked_div_euclid),
        op @ (Op::UDiv | Op::SDiv) => corners(operand(0, op == Op::SDiv), positive()?, i128::checked_div),
        op @ (Op::ZExt | Op::SExt) => Some(operand(0, op == Op::SExt)),
        Op::Trunc => Some(either(0)),
        Op::Select => Some([either(1), either(2)]).map(|[a, b]| (a.0.min(b.0), a.1.max(b.1))),
        _ => match value.intrinsic()?.split('.').nth(1)? {
            "abs" => Some(operand(0, true)).map(|(low, high)| (0, high.max(-low))),
            name @ ("smin" | "umin") => {
                corners(operand(0, name == "smin"), operand(1, name == "smin"), least)
            }
            name @ ("smax" | "umax") => {
                corners(operand(0, name == "smax"), operand(1, name == "smax"), greatest)
            }
            _ => None,
        },
    }
}
