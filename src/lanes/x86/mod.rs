//! Steers LLVM's x86 code generator past slow choices. Most of this follows the optimizer, which would undo it.

mod bytes;
mod masks;
mod multiply;
mod rotate;
mod stack;

use crate::llvm::{Machine, ModuleExt};
use crate::target::Target;
use inkwell::module::Module;

/// Runs a pipeline, with the steering around it if the target is x86.
pub fn optimize(machine: &Machine, module: &Module, target: &Target, passes: &str) {
    if !target.has("sse2") {
        return machine.run(module, passes);
    }
    multiply::hide(module);
    machine.run(module, passes);
    multiply::reveal(module);
    for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
        for instruction in function.instructions() {
            masks::split_test(target, instruction);
            if instruction.ty().is_vector() {
                rotate::fence(module, target, instruction);
                bytes::split(instruction);
            }
        }
        stack::align(module, target, function);
    }
}
