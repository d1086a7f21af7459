//! The greatest value of an unsigned integer. LLVM's known bits round that up at every step.

use crate::llvm::{Op, Value};

const DEPTH: u32 = 8;

/// How many low bits may be set. `at` is any instruction of the module.
pub fn bits<'c>(value: Value<'c>, at: Value<'c>) -> u32 {
    if value.ty().scalar().width() > 64 {
        value.active_bits(at)
    } else {
        u64::BITS - greatest(value, at, DEPTH).leading_zeros()
    }
}

fn greatest<'c>(value: Value<'c>, at: Value<'c>, depth: u32) -> u64 {
    let known = u64::MAX.checked_shr(64 - value.active_bits(at)).unwrap_or(0);
    let all = u64::MAX >> (64 - value.ty().scalar().width());
    let operand = |position| greatest(value.operand(position), at, depth - 1);
    let exact = || match value.op().filter(|_| depth > 0)? {
        Op::Add => operand(0).checked_add(operand(1)),
        Op::Mul => operand(0).checked_mul(operand(1)),
        Op::UDiv => operand(0).checked_div(value.operand(1).unsigned()?),
        Op::LShr => operand(0).checked_shr(value.operand(1).unsigned()?.try_into().ok()?),
        Op::ZExt | Op::Trunc if value.operand(0).ty().scalar().width() <= 64 => Some(operand(0)),
        _ => None,
    };
    value.unsigned().or_else(exact).filter(|&most| most <= all).map_or(known, |most| most.min(known))
}
