//! C computes on bytes in `int`. Where the values are known to be small, narrower lanes do more at once.

use super::{bound, operation};
use crate::llvm::{Builder, Op, Value};
use inkwell::IntPredicate::{EQ, NE, UGE, UGT, ULE, ULT};
use itertools::Itertools;

/// The operation in 16 bits, if that gives the same result. LLVM drops the conversions between two such.
pub fn apply<'c>(builder: &Builder<'c>, model: Value<'c>, operands: &[Value<'c>]) -> Option<Value<'c>> {
    let inputs = if model.is_call() { model.arguments() } else { model.operands().collect() };
    let is_small =
        |value: Value| value.ty().is_integer() && value.ty().width() == 32 && bound::bits(value, model) <= 16;
    let fits = match model.op()? {
        Op::Add | Op::Sub | Op::Mul | Op::UDiv | Op::URem | Op::And | Op::Or | Op::Xor => is_small(model),
        Op::LShr | Op::Shl => is_small(model) && inputs[1].unsigned().is_some_and(|bits| bits < 16),
        Op::ICmp => matches!(model.int_predicate(), EQ | NE | ULT | ULE | UGT | UGE),
        _ => model.calls_intrinsic(&["llvm.umin", "llvm.umax"]),
    };
    (fits && inputs.iter().all(|&input| is_small(input) && comes_from_narrow(input, 8))).then_some(())?;
    let short = model.ty().integer(16);
    let resize = |value: Value<'c>, to: crate::llvm::Type<'c>| {
        builder.resize(value, if value.ty().is_vector() { to.vector(value.ty().lanes()) } else { to }, false)
    };
    let source =
        |operand: Value<'c>| if operand.op() == Some(Op::ZExt) { operand.operand(0) } else { operand };
    let narrow = operation::apply(
        builder,
        model,
        &operands[..inputs.len()].iter().map(|&operand| resize(source(operand), short)).collect_vec(),
    );
    Some(resize(narrow, model.ty()))
}

/// Packing wide lanes would cost more than it saves.
fn comes_from_narrow(value: Value, depth: u32) -> bool {
    let is_arithmetic = value.is_binary() || value.calls_intrinsic(&["llvm.umin", "llvm.umax"]);
    value.is_constant()
        || value.op() == Some(Op::ZExt)
        || depth > 0 && is_arithmetic && value.operands().all(|o| comes_from_narrow(o, depth - 1))
}
