//! Steers LLVM's x86 code generator past slow choices. Most of this follows the optimizer, which would undo it.

mod bytes;
mod convert;
mod masks;
mod multiply;
mod rotate;
mod schedule;
mod stack;
pub mod tuning;

use crate::llvm::{Layout, Machine, ModuleExt};
use crate::target::Target;
use inkwell::module::Module;

/// Runs the optimizer, with the steering around it if the target is x86.
pub fn optimize(machine: &Machine, module: &Module, target: &Target) {
    if !target.has("sse2") {
        return machine.optimize(module, true);
    }
    multiply::hide(module);
    machine.optimize(module, true);
    multiply::reveal(module);
    for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
        for instruction in function.instructions() {
            masks::split_test(target, instruction);
            if instruction.ty().is_vector() {
                rotate::fence(module, target, instruction);
                bytes::split(target, instruction);
                convert::saturating(instruction);
            }
        }
        function.blocks().into_iter().for_each(|block| schedule::run(Layout::of(module), target, block));
        stack::align(module, target, function);
    }
}
