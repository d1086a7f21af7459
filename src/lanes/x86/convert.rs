//! Rust's `as` saturates when it makes an integer of a float. LLVM does that one lane at a time.

use crate::llvm::{Builder, Op, Value};
use inkwell::FloatPredicate::{OGE, OLT, UNO};

pub fn saturating(call: Value) {
    let is_signed = call.calls_intrinsic(&["llvm.fptosi.sat"]);
    if !is_signed && !call.calls_intrinsic(&["llvm.fptoui.sat"]) {
        return;
    }
    let (builder, number, ty) = (Builder::before(call), call.operand(0), call.ty());
    let (floats, width) = (number.ty(), ty.element().width());
    if ![ty.float(), ty.double()].contains(&floats.element()) || !(8..=64).contains(&width) {
        return;
    }
    let top = builder.splat(ty.element().constant(1 << (width - 1)), ty.lanes());
    let half = builder.cast(Op::UIToFP, top, floats);
    let (op, (least, start), (greatest, end)) = match is_signed {
        true => (Op::FPToSI, (top, builder.negate_float(half)), (builder.not(top), half)),
        false => (Op::FPToUI, (ty.zero(), floats.zero()), (ty.ones(), builder.binary(Op::FAdd, half, half))),
    };
    let cases = [(OLT, start, least), (OGE, end, greatest), (UNO, number, ty.zero())];
    call.replace(cases.into_iter().fold(
        builder.cast(op, number, ty),
        |otherwise, (predicate, bound, result)| {
            builder.select(builder.fcmp(predicate, number, bound), result, otherwise)
        },
    ));
}
