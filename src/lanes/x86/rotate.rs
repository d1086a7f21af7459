//! A rotation by whole bytes is one shuffle. Given `rotate(rotate(a) ^ b)`, LLVM moves the outer shuffle through
//! the `xor`, although the inner one's result is needed too, and so makes two where there was one.

use crate::llvm::{Builder, Layout, Op, Value};
use crate::target::Target;
use inkwell::module::Module;

pub fn fence<'c>(module: &Module<'c>, target: &Target, call: Value<'c>) {
    // AVX-512 has an instruction that rotates.
    if !call.calls_intrinsic(&["llvm.fsh"]) || !target.has("ssse3") || target.has("avx512vl") {
        return;
    }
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
