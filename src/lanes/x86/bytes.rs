//! x86 multiplies bytes as 16-bit lanes. Taking the even and the odd bytes needs a mask and a shift, where
//! widening them in order and packing them again takes shuffles across the register.

use crate::lanes::operation::{apply, inputs};
use crate::llvm::{Builder, Op, Value};
use crate::target::Target;
use indexmap::IndexSet;
use std::collections::HashMap;

const DEPTH: u32 = 24;

/// Does this for the work that ends in a truncation to bytes, if it all starts from bytes and multiplies.
pub fn split<'c>(target: &Target, result: Value<'c>) -> Option<()> {
    let (ty, short) = (result.ty(), result.ty().integer(16));
    (result.op() == Some(Op::Trunc) && ty.element() == ty.integer(8)).then_some(())?;
    let register = if target.has("avx2") { target.register_bytes() } else { 16 };
    let is_whole = ty.lanes() % register as usize == 0;
    let mut steps = IndexSet::new();
    (is_whole && result.operand(0).ty().element() == short)
        .then(|| collect(result.operand(0), DEPTH, &mut steps))??;
    let is_private = |step: &Value<'c>| {
        is_widening(*step) || step.users().iter().all(|user| *user == result || steps.contains(user))
    };
    (steps.iter().any(|step| step.op() == Some(Op::Mul)) && steps.iter().all(is_private)).then_some(())?;

    let (builder, pairs) = (Builder::before(result), ty.lanes() / 2);
    let [eight, low] = [8, 0xff].map(|number| builder.splat(short.constant(number), pairs));
    // Two lanes now share one, so poison in either must not reach the other.
    let [even, odd] = [0, 1].map(|parity| {
        let mut made: HashMap<Value, Value> = HashMap::new();
        for &step in &steps {
            let half = if is_widening(step) {
                let both = builder.cast(Op::BitCast, builder.freeze(step.operand(0)), short.vector(pairs));
                let shift = if step.op() == Some(Op::SExt) { Op::AShr } else { Op::LShr };
                let on_top = if parity == 0 { builder.binary(Op::Shl, both, eight) } else { both };
                builder.binary(shift, on_top, eight)
            } else {
                let half = |input| made.get(&input).copied();
                let picked = |input| builder.permute(input, (parity..ty.lanes()).step_by(2).map(Some));
                let inputs =
                    inputs(step).into_iter().map(|input| half(input).unwrap_or_else(|| picked(input)));
                apply(&builder, step, &inputs.collect::<Vec<_>>())
            };
            made.insert(step, half);
        }
        builder.freeze(made[&result.operand(0)])
    });
    let joined =
        builder.binary(Op::Or, builder.binary(Op::And, even, low), builder.binary(Op::Shl, odd, eight));
    result.replace_uses(builder.cast(Op::BitCast, joined, ty));
    Some(())
}

fn is_widening(value: Value) -> bool {
    matches!(value.op(), Some(Op::ZExt | Op::SExt))
        && value.operand(0).ty().element() == value.ty().integer(8)
}

/// Adds the steps that make a value, each after its inputs. Constants and splats are the same in either half.
fn collect<'c>(value: Value<'c>, depth: u32, steps: &mut IndexSet<Value<'c>>) -> Option<()> {
    let is_splat = || {
        value.op() == Some(Op::ShuffleVector)
            && value.operand(0).op() == Some(Op::InsertElement)
            && value.operand(0).operand(0).is_undefined()
    };
    if depth < DEPTH && (value.is_constant() || is_splat()) || steps.contains(&value) {
        return Some(());
    }
    if !is_widening(value) {
        let extremes = ["llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax"];
        (depth > 0 && (value.is_binary() || value.calls_intrinsic(&extremes))).then_some(())?;
        inputs(value).into_iter().try_for_each(|input| collect(input, depth - 1, steps))?;
    }
    steps.insert(value);
    Some(())
}
