//! The declarations of `shim/ir.cpp`.

use llvm_sys::prelude::*;
use llvm_sys::target_machine::LLVMTargetMachineRef;
use std::ffi::c_void;

type Value = LLVMValueRef;
type Block = LLVMBasicBlockRef;
type Keep = extern "C" fn(*mut c_void, Value) -> bool;

unsafe extern "C" {
    pub fn llspec_clone_function(function: Value, arguments: *const Value) -> Value;
    pub fn llspec_inline_call(call: Value) -> LLVMBool;
    pub fn llspec_clone_module(module: LLVMModuleRef, data: *mut c_void, keep: Keep) -> LLVMModuleRef;
    pub fn llspec_map_constant(constant: Value, from: *const Value, to: *const Value, count: usize) -> Value;
    pub fn llspec_simplify(instruction: Value, operands: *const Value) -> Value;
    pub fn llspec_move_body(from: Value, to: Value);
    pub fn llspec_delete_body(function: Value);
    pub fn llspec_copy_function_attributes(to: Value, from: Value);
    pub fn llspec_copy_variable_attributes(to: Value, from: Value);
    pub fn llspec_copy_thread_local_mode(to: Value, from: Value);
    pub fn llspec_erase_global(global: Value);
    pub fn llspec_remove_dead_constant_users(constant: Value);
    pub fn llspec_is_dso_local(global: Value) -> LLVMBool;
    pub fn llspec_set_dso_local(global: Value, local: LLVMBool);
    pub fn llspec_keep_symbol(global: Value);
    pub fn llspec_erase_named_metadata(node: LLVMNamedMDNodeRef);
    pub fn llspec_move_before(instruction: Value, next: Value);
    pub fn llspec_copy_flags(to: Value, from: Value);
    pub fn llspec_drop_assumptions(instruction: Value);
    pub fn llspec_may_have_side_effects(instruction: Value) -> LLVMBool;
    pub fn llspec_touches_memory(instruction: Value) -> LLVMBool;
    pub fn llspec_set_incoming_block(phi: Value, position: u32, block: Block);
    pub fn llspec_remove_predecessor(block: Block, from: Block);
    pub fn llspec_remove_unreachable_blocks(function: Value) -> LLVMBool;
    pub fn llspec_set_object_options(machine: LLVMTargetMachineRef);
}
