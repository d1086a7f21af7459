//! One operation, done on other operands.

use crate::llvm::{Builder, Op, Type, Value};
use itertools::Itertools;

/// Does what `model` does, on vectors of any one length. An operand that all lanes share may be a scalar.
pub fn apply<'c>(builder: &Builder<'c>, model: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
    let lanes = operands.iter().find(|operand| operand.ty().is_vector()).expect("a vector").ty().lanes();
    let wide = |position: usize| widen(builder, operands[position], lanes);
    let result: Type = model.ty().scalar().vector(lanes);
    match model.op().expect("an instruction") {
        Op::ICmp => builder.icmp(model.int_predicate(), wide(0), wide(1)),
        Op::FCmp => builder.fcmp(model.float_predicate(), wide(0), wide(1)),
        Op::FNeg => builder.negate_float(wide(0)),
        Op::Freeze => builder.freeze(wide(0)),
        Op::Select => builder.select(operands[0], wide(1), wide(2)),
        Op::GetElementPtr => builder.address(model.indexed_type(), operands[0], &operands[1..]),
        Op::Call => {
            let callee = model.callee();
            let arguments = (0..model.argument_count())
                .map(|i| if callee.takes_scalar(i) { operands[i] } else { wide(i) })
                .collect_vec();
            let keeps_type = model.ty() == model.operand(0).ty();
            let types = [if keeps_type { arguments[0].ty() } else { result }]
                .into_iter()
                .chain(arguments.iter().map(|argument| argument.ty()));
            let overloads = (-1..)
                .zip(types)
                .filter(|&(position, _)| callee.is_overloaded_on(position))
                .map(|(_, ty)| ty);
            builder.intrinsic(&callee.name(), &overloads.collect_vec(), &arguments)
        }
        op if model.is_cast() => builder.cast(op, wide(0), result),
        op => builder.binary(op, wide(0), wide(1)),
    }
}

/// The operands to give [`apply`]: all but a call's callee.
pub fn inputs(model: Value) -> Vec<Value> {
    if model.is_call() { model.arguments() } else { model.operands().collect() }
}

/// A vector as it is, and a scalar in every lane.
pub fn widen<'c>(builder: &Builder<'c>, value: Value<'c>, lanes: usize) -> Value<'c> {
    if value.ty().is_vector() { value } else { builder.splat(value, lanes) }
}

/// Whether a condition holds in any lane.
pub fn any<'c>(builder: &Builder<'c>, test: Value<'c>) -> Value<'c> {
    if test.ty().is_vector() {
        builder.intrinsic("llvm.vector.reduce.or", &[test.ty()], &[test])
    } else {
        test
    }
}
