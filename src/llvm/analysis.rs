//! What LLVM's analyses know about values and loops.

use super::bind::{FromC, bind};
use super::{Block, Op, Value};
use llvm_sys::core::{LLVMGetFastMathFlags, LLVMGetIsDisjoint, LLVMGetNSW, LLVMGetNUW};
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMBool, LLVMValueRef as Ref};
use std::ffi::{c_char, c_void};

type Found = extern "C" fn(*mut c_void, u32, *const LLVMBasicBlockRef, usize);

unsafe extern "C" {
    fn llspec_loops(function: Ref, data: *mut c_void, found: Found);
    fn llspec_set_loop_note(branch: Ref, name: *const c_char, length: usize, present: LLVMBool);
    fn llspec_may_alias(a: Ref, base_a: Ref, b: Ref, base_b: Ref) -> LLVMBool;
    fn llspec_copy_alias_facts(to: Ref, from: Ref);
    fn llspec_drop_alias_facts(instruction: Ref);
    fn llspec_freeze_masked_loads(function: Ref);
    fn llspec_is_speculatable(instruction: Ref) -> LLVMBool;
    fn llspec_active_bits(value: Ref, at: Ref) -> u32;
    fn llspec_dereferenceable_bytes(pointer: Ref, at: Ref) -> u64;
    fn llspec_is_elementwise(function: Ref) -> LLVMBool;
    fn llspec_takes_scalar(function: Ref, position: u32) -> LLVMBool;
    fn llspec_is_overloaded_on(function: Ref, position: i64) -> LLVMBool;
    fn llspec_merge_definition(instruction: Ref, other: Ref, from: LLVMBasicBlockRef);
}

impl<'c> Value<'c> {
    bind! {
        /// Whether two accesses may touch one object, given a pointer into the object of each.
        fn may_alias(is_access, base: Value<'c>, other: Value<'c>, other_base: Value<'c>) -> bool = llspec_may_alias;
        /// Copies what types and `restrict` say about an access.
        fn copy_alias_facts(is_access, from: Value<'c>) = llspec_copy_alias_facts;
        fn drop_alias_facts(is_instruction) = llspec_drop_alias_facts;
        /// Keeps LLVM from moving them past a store; see guards.h.
        fn freeze_masked_loads(is_defined_function) = llspec_freeze_masked_loads;
        /// Whether it may run where the program would not have run it.
        fn is_speculatable(is_instruction) -> bool = llspec_is_speculatable;
        /// How many low bits of an integer may be set. `at` is any instruction of the module.
        fn active_bits(holds_integers, at: Value<'c>) -> u32 = llspec_active_bits;
        /// How many bytes are known to be readable. `at` is any instruction of the module.
        fn dereferenceable_bytes(holds_pointer, at: Value<'c>) -> u64 = llspec_dereferenceable_bytes;
        /// Whether the intrinsic has a form that works on each element of vectors.
        fn is_elementwise(is_function) -> bool = llspec_is_elementwise;
        fn takes_scalar(is_function, position: usize) -> bool = llspec_takes_scalar;
        /// Whether the type of this argument, or of the result at -1, is part of the intrinsic's name.
        fn is_overloaded_on(is_function, position: i64) -> bool = llspec_is_overloaded_on;
        /// Gives the instruction's users `other` instead, wherever control came through `from`.
        fn merge_definition(is_instruction, other: Value<'c>, from: Block<'c>) = llspec_merge_definition;
    }

    fn holds_pointer(self) -> bool {
        self.ty().is_pointer()
    }

    fn holds_integers(self) -> bool {
        self.ty().scalar().is_integer()
    }

    /// Whether an integer operation is known not to overflow. An `or` is taken as an addition.
    pub fn is_exact(self, signed: bool) -> bool {
        // SAFETY: each flag is asked only of the instructions that have it.
        self.is_instruction()
            && unsafe {
                match self.op() {
                    Some(Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc) if signed => {
                        LLVMGetNSW(self.0) != 0
                    }
                    Some(Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Trunc) => LLVMGetNUW(self.0) != 0,
                    Some(Op::Or) => LLVMGetIsDisjoint(self.0) != 0,
                    _ => false,
                }
            }
    }

    /// Whether a floating-point operation may be done in another order.
    pub fn may_reassociate(self) -> bool {
        // SAFETY: a binary operation on floats has these flags.
        self.is_binary()
            && self.ty().scalar().is_float()
            && unsafe { LLVMGetFastMathFlags(self.0) & llvm_sys::LLVMFastMathAllowReassoc != 0 }
    }

    /// Adds or removes a note on the loop that this branch closes.
    pub fn set_loop_note(self, note: &str, present: bool) {
        assert!(self.is_terminator());
        // SAFETY: it is an instruction, and LLVM copies that many bytes.
        unsafe { llspec_set_loop_note(self.0, note.as_ptr().cast(), note.len(), present.into()) }
    }

    /// A function's loops, each before those inside it, as a depth from 1 and blocks in reverse post-order.
    pub fn loops(self) -> Vec<(u32, Vec<Block<'c>>)> {
        extern "C" fn found(list: *mut c_void, depth: u32, blocks: *const LLVMBasicBlockRef, count: usize) {
            // SAFETY: this is the list below, and LLVM passes that many blocks.
            unsafe {
                let blocks =
                    std::slice::from_raw_parts(blocks, count).iter().map(|&block| Block::from_c(block));
                (*list.cast::<Vec<(u32, Vec<Block>)>>()).push((depth, blocks.collect()));
            }
        }
        assert!(self.is_defined_function());
        let mut list = Vec::new();
        // SAFETY: the function has a body, and the list outlives the call.
        unsafe { llspec_loops(self.0, (&raw mut list).cast(), found) };
        list
    }
}
