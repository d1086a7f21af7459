//! Keeps floating-point results the same in every variant.

use crate::job::Job;
use crate::llvm::{Builder, Op, Value};
use crate::target::Arch;

/// `fmuladd` rounds once where the CPU can fuse it, and otherwise twice. Makes it round twice in a function that
/// was compiled for a CPU that cannot.
pub fn pin(job: &Job, function: Value) {
    let target = job.target_of(function);
    if job.options.fuse_multiply_add
        || job.platform.arch != Arch::X86_64
        || target.has("fma")
        || target.has("fma4")
    {
        return;
    }
    for call in function.calls().into_iter().filter(|call| call.calls_intrinsic(&["llvm.fmuladd"])) {
        let builder = Builder::before(call);
        let product = builder.binary(Op::FMul, call.operand(0), call.operand(1));
        let sum = builder.binary(Op::FAdd, product, call.operand(2));
        [product, sum]
            .into_iter()
            .filter(|step| step.is_instruction())
            .for_each(|step| step.copy_flags(call));
        call.replace(sum);
    }
}
