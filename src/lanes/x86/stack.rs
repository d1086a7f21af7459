//! A wide register that is stored across two cache lines takes twice as long, and the stack has only 16-byte
//! alignment.

use crate::llvm::{Layout, Place, Value};
use crate::target::Target;
use inkwell::module::Module;

/// A function with fewer operations on wide vectors seldom spills one.
const MAY_SPILL: usize = 64;

pub fn align(module: &Module, target: &Target, function: Value) {
    let (layout, register) = (Layout::of(module), target.register_bytes());
    if register <= 16 || function.has(Place::Function, "no-realign-stack") {
        return;
    }
    let instructions = function.instructions();
    let is_long = |array: &&Value| {
        let bytes = array.operand(0).unsigned().map(|count| count * layout.size(array.allocated_type()));
        array.alignment() < register && bytes.is_some_and(|bytes| bytes >= 2 * u64::from(register))
    };
    let arrays = instructions.iter().filter(|instruction| instruction.is_alloca());
    arrays.filter(is_long).for_each(|array| array.set_alignment(register));

    // LLVM aligns its spills only in a function that already has a frame pointer.
    let wide = instructions.iter().filter(|i| i.ty().is_vector() && layout.size(i.ty()) > 16);
    if wide.map(|i| layout.size(i.ty()).div_ceil(register.into()) as usize).sum::<usize>() >= MAY_SPILL {
        function.set(Place::Function, "frame-pointer", "all");
    }
}
