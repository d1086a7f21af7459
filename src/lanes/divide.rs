//! Neither x86 nor NEON divides vectors of integers. Floats with enough digits give the same quotient.

use super::operation::widen;
use crate::llvm::{Builder, Op, Place, Value};
use crate::target::Target;

pub fn apply<'c>(
    builder: &Builder<'c>,
    target: &Target,
    model: Value<'c>,
    operands: &[Value<'c>],
    lanes: usize,
) -> Option<Value<'c>> {
    let op = model.op().filter(|op| matches!(op, Op::SDiv | Op::SRem | Op::UDiv | Op::URem))?;
    let has_floats = (target.has("sse2") || target.has("neon") && !target.has("sve"))
        && !["strictfp", "noimplicitfloat"].iter().any(|name| model.function().has(Place::Function, name));
    (has_floats && model.ty().width() <= 32 && !operands[1].is_constant()).then_some(())?;

    let is_short = model.operands().all(|operand| operand.active_bits(model) <= 16);
    let floats = if is_short { model.ty().float() } else { model.ty().double() }.vector(lanes);
    let (to, from) =
        if matches!(op, Op::SDiv | Op::SRem) { (Op::SIToFP, Op::FPToSI) } else { (Op::UIToFP, Op::FPToUI) };
    let [a, b] = [0, 1].map(|position| widen(builder, operands[position], lanes));
    let ratio = builder.binary(Op::FDiv, builder.cast(to, a, floats), builder.cast(to, b, floats));
    let quotient = builder.cast(from, ratio, a.ty());
    Some(match op {
        Op::SDiv | Op::UDiv => quotient,
        _ => builder.binary(Op::Sub, a, builder.binary(Op::Mul, quotient, b)),
    })
}
