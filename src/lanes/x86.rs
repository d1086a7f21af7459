//! Steers LLVM's x86 code generator past two slow choices. This runs after the optimizer, which would undo it.

use crate::llvm::{Builder, Layout, ModuleExt, Op, Value};
use crate::target::Target;
use inkwell::module::Module;

pub fn run(module: &Module, target: &Target) {
    if !target.has("sse2") {
        return;
    }
    // AVX-512 has an instruction that rotates.
    let rotates_by_shuffle = target.has("ssse3") && !target.has("avx512vl");
    for instruction in
        module.functions().into_iter().flat_map(Value::instructions).filter(|i| i.ty().is_vector())
    {
        if instruction.op() == Some(Op::Mul) && instruction.ty().element().width() == 64 {
            show_narrow_factors(instruction);
        } else if rotates_by_shuffle && instruction.calls_intrinsic(&["llvm.fsh"]) {
            fence_rotation(module, instruction);
        }
    }
}

/// The code generator sees one block at a time. A factor from another must be shown to have 32 bits, or the
/// product takes two or three multiplications in place of one.
fn show_narrow_factors(product: Value) {
    let is_hidden = |factor: Value| {
        !factor.is_constant()
            && (!factor.is_instruction() || factor.is_phi() || factor.block() != product.block())
    };
    let builder = Builder::before(product);
    let low_half = builder.splat(product.ty().element().constant(u32::MAX.into()), product.ty().lanes());
    let is_narrow = |factor: Value| is_hidden(factor) && factor.active_bits(product) <= 32;
    product.map_operands(|factor| is_narrow(factor).then(|| builder.binary(Op::And, factor, low_half)));
}

/// A rotation by whole bytes is one shuffle. Given `rotate(rotate(a) ^ b)`, LLVM moves the outer shuffle through
/// the `xor`, although the inner one's result is needed too, and so makes two where there was one.
fn fence_rotation<'c>(module: &Module<'c>, call: Value<'c>) {
    let (value, bits) = (call.operand(0), Layout::of(module).bits(call.ty()) as usize);
    let amount = call.operand(2).is_constant().then(|| call.operand(2).element(0)?.unsigned()).flatten();
    if value == call.operand(1)
        && value.op() == Some(Op::Xor)
        && bits % 128 == 0
        && amount.is_some_and(|by| by % 8 == 0)
    {
        let builder = Builder::before(call);
        let floats = builder.cast(Op::BitCast, value, value.ty().float().vector(bits / 32));
        let fenced = builder.cast(
            Op::BitCast,
            builder.intrinsic("llvm.arithmetic.fence", &[floats.ty()], &[floats]),
            value.ty(),
        );
        call.map_operands(|operand| (operand == value).then_some(fenced));
    }
}
