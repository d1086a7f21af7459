//! All of llspec's unsafe code, behind safe types.
#![allow(unsafe_code)]

mod analysis;
mod annotation;
mod attribute;
mod bind;
mod builder;
pub mod debug;
pub mod dynamic;
mod global;
mod instruction;
pub mod lazy;
pub mod load;
mod machine;
mod module;
pub mod process;
mod shim;
pub mod statics;
pub mod subtarget;
pub mod supports;
mod ty;
mod value;

pub use attribute::Place;
pub use builder::Builder;
pub use inkwell::values::InstructionOpcode as Op;
pub use instruction::Block;
pub use llvm_sys::LLVMTailCallKind as Tail;
pub use machine::{Machine, UNPACKED};
pub use module::ModuleExt;
pub use ty::{Layout, Type};
pub use value::Value;
