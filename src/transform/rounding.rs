//! Keeps floating-point results the same in every variant.

use crate::job::Job;
use crate::llvm::{Builder, Op, Place, Value};
use crate::target::Arch;
use llvm_sys::{LLVMFastMathAllowContract, LLVMFastMathAllowReassoc};

/// `fmuladd`, and a product and sum marked `contract`, round once where the CPU can fuse them, and otherwise
/// twice. Makes them round twice in a function that was compiled for a CPU that cannot.
pub fn pin(job: &Job, function: Value) {
    let target = job.target_of(function);
    if job.options.fuse_multiply_add
        || job.platform.arch != Arch::X86_64
        || target.has("fma")
        || target.has("fma4")
    {
        return;
    }
    for instruction in function.instructions() {
        if instruction.calls_intrinsic(&["llvm.fmuladd"]) {
            let product = step(instruction, Op::FMul, instruction.operand(0), instruction.operand(1));
            instruction.replace(step(instruction, Op::FAdd, product, instruction.operand(2)));
        } else if instruction.calls_intrinsic(&["llvm.experimental.constrained.fmuladd"]) {
            let product = strict_step(instruction, "fmul", instruction.operand(0), instruction.operand(1));
            instruction.replace(strict_step(instruction, "fadd", product, instruction.operand(2)));
        } else if let Some(op @ (Op::FMul | Op::FAdd | Op::FSub)) = instruction.op()
            && unfused(instruction) != instruction.fast_math()
        {
            instruction.replace(step(instruction, op, instruction.operand(0), instruction.operand(1)));
        }
    }
}

/// An instruction's flags, without leave to fuse. Where it may be reordered, no result was promised.
fn unfused(instruction: Value) -> u32 {
    let flags = instruction.fast_math();
    if flags & LLVMFastMathAllowReassoc == 0 { flags & !LLVMFastMathAllowContract } else { flags }
}

fn step<'c>(whole: Value<'c>, op: Op, left: Value<'c>, right: Value<'c>) -> Value<'c> {
    let step = Builder::before(whole).binary(op, left, right);
    if step.is_instruction() {
        step.add_fast_math(unfused(whole));
    }
    step
}

/// A step that heeds the rounding mode and raises exceptions as the whole does.
fn strict_step<'c>(whole: Value<'c>, op: &str, left: Value<'c>, right: Value<'c>) -> Value<'c> {
    let (name, arguments) =
        (format!("llvm.experimental.constrained.{op}"), [left, right, whole.operand(3), whole.operand(4)]);
    let step = Builder::before(whole).intrinsic(&name, &[whole.ty()], &arguments);
    step.add(Place::Function, "strictfp");
    step
}
