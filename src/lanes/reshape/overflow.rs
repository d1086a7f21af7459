//! Arithmetic that reports overflow, whose struct of two results has no vector form here, or that saturates.

use crate::lanes::bound;
use crate::llvm::{Block, Builder, Op, Value};
use inkwell::IntPredicate::{NE, ULT};

pub fn expand(block: Block) {
    for call in block.instructions() {
        if let Some(results) = results(call) {
            let builder = Builder::before(call);
            let first = builder.insert_field(call.ty().poison(), results[0], 0);
            call.replace(builder.insert_field(first, results[1], 1));
        } else if let Some(sum) = saturated(call) {
            call.replace(sum);
        }
    }
}

fn results(call: Value) -> Option<[Value; 2]> {
    let name = call.intrinsic()?;
    let (operation, _) = name.strip_prefix("llvm.")?.split_once(".with.overflow")?;
    let (builder, a, b) = (Builder::before(call), call.operand(0), call.operand(1));
    let (ty, is_signed) = (Some(a.ty()).filter(|ty| ty.is_integer())?, operation.starts_with('s'));
    let op = match &operation[1..] {
        "add" => Op::Add,
        "sub" => Op::Sub,
        _ => Op::Mul,
    };
    let result = builder.binary(op, a, b);
    let overflows = match operation {
        "uadd" => builder.icmp(ULT, result, a),
        "usub" => builder.icmp(ULT, a, b),
        "sadd" | "ssub" => {
            builder.icmp(NE, result, builder.intrinsic(&format!("llvm.{operation}.sat"), &[ty], &[a, b]))
        }
        _ => {
            let wide = |value| builder.resize(value, ty.integer(2 * ty.width()), is_signed);
            builder.icmp(NE, wide(result), builder.binary(op, wide(a), wide(b)))
        }
    };
    Some([result, overflows])
}

/// `min(a + b, 255)` of two bytes, or the like. LLVM finds only the signed form.
fn saturated(call: Value) -> Option<Value> {
    let sum = call
        .calls_intrinsic(&["llvm.umin"])
        .then(|| call.operand(0))
        .filter(|sum| sum.op() == Some(Op::Add))?;
    let bits = call
        .operand(1)
        .unsigned()?
        .checked_add(1)
        .filter(|cap| [1 << 8, 1 << 16, 1 << 32].contains(cap))?
        .ilog2();
    (bits < call.ty().width() && sum.operands().all(|term| bound::fits(term, call, bits, false)))
        .then_some(())?;
    let (builder, narrow) = (Builder::before(call), call.ty().integer(bits));
    let terms = [0, 1].map(|position| builder.resize(sum.operand(position), narrow, false));
    Some(builder.resize(builder.intrinsic("llvm.uadd.sat", &[narrow], &terms), call.ty(), false))
}
