//! C computes on bytes in `int`. Where the values are known to be small, narrower lanes do more at once.

use super::{bound, operation};
use crate::llvm::{Builder, Op, Type, Value};
use inkwell::IntPredicate::*;
use itertools::Itertools;

const EXTREMES: [&str; 5] = ["llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax", "llvm.abs"];

/// The operation in 16 bits, if that gives the same result. LLVM drops the conversions between two such.
pub fn apply<'c>(builder: &Builder<'c>, model: Value<'c>, operands: &[Value<'c>]) -> Option<Value<'c>> {
    // The second argument of `abs` is a flag.
    let inputs =
        if model.calls_intrinsic(&["llvm.abs"]) { vec![model.operand(0)] } else { operation::inputs(model) };
    let is_int = |value: &Value| value.ty().is_integer() && value.ty().width() == 32;
    // Packing wide lanes would cost more than it saves.
    let is_narrow = |made: &Value| {
        let is_widened =
            matches!(made.op(), Some(Op::ZExt | Op::SExt)) && made.operand(0).op() != Some(Op::Trunc);
        is_widened || made.is_constant() || !made.ty().is_vector()
    };
    (inputs.iter().all(is_int) && operands[..inputs.len()].iter().all(is_narrow)).then_some(())?;
    let readings: &[bool] = match model.op()? {
        Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => &[false, true],
        Op::Shl | Op::LShr | Op::AShr if inputs[1].unsigned().is_none_or(|bits| bits >= 16) => &[],
        Op::Shl => &[false, true],
        Op::UDiv | Op::URem | Op::LShr => &[false],
        Op::AShr => &[true],
        Op::SDiv if inputs[1].signed().is_some_and(|by| by > 0) => &[true],
        Op::ICmp if matches!(model.int_predicate(), SLT | SLE | SGT | SGE) => &[true],
        // Extending by the sign keeps the unsigned order too.
        Op::ICmp => &[false, true],
        Op::Call if model.calls_intrinsic(&EXTREMES[..2]) => &[false, true],
        Op::Call if model.calls_intrinsic(&EXTREMES) => &[true],
        _ => &[],
    };
    let values = || inputs.iter().copied().chain([model]).filter(is_int);
    let &signed =
        readings.iter().find(|&&signed| values().all(|value| bound::fits(value, model, 16, signed)))?;

    let resize = |value: Value<'c>, to: Type<'c>, signed| {
        builder.resize(value, if value.ty().is_vector() { to.vector(value.ty().lanes()) } else { to }, signed)
    };
    let short = |(position, &operand): (usize, &Value<'c>)| match operand.op() {
        _ if position >= inputs.len() => operand,
        Some(op @ (Op::ZExt | Op::SExt)) => {
            resize(operand.operand(0), model.ty().integer(16), op == Op::SExt)
        }
        _ => resize(operand, model.ty().integer(16), false),
    };
    let narrow = operation::apply(builder, model, &operands.iter().enumerate().map(short).collect_vec());
    Some(resize(narrow, model.ty(), signed))
}
