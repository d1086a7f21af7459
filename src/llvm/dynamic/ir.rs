//! Constants as bytes and back, and the edits that evaluation makes.

use crate::llvm::bind::{FromC, ToC, bind, handles};
use crate::llvm::{Op, Type, Value};
use inkwell::module::Module;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::{LLVMGetModuleDataLayout, LLVMTargetDataRef};
use std::ffi::c_void;

type Take = extern "C" fn(*mut c_void, *const u8, usize);

unsafe extern "C" {
    fn llspec_strip_offsets(
        pointer: LLVMValueRef,
        layout: LLVMTargetDataRef,
        offset: &mut i64,
    ) -> LLVMValueRef;
    fn llspec_raw_bytes(value: LLVMValueRef, data: *mut c_void, take: Take);
    fn llspec_number(ty: LLVMTypeRef, words: *const u64, count: usize) -> LLVMValueRef;
    fn llspec_constant_offset(pointer: LLVMValueRef, offset: i64) -> LLVMValueRef;
    fn llspec_underlying_object(pointer: LLVMValueRef) -> LLVMValueRef;
    fn llspec_change_to_call(invoke: LLVMValueRef) -> LLVMValueRef;
    fn llspec_change_to_unreachable(instruction: LLVMValueRef);
    fn llspec_expand_constant_users(constant: LLVMValueRef);
    fn llspec_clear_instruction_metadata(instruction: LLVMValueRef);
    fn llspec_clear_call_attributes(call: LLVMValueRef);
}

impl<'c> Value<'c> {
    fn is_pointer(self) -> bool {
        self.ty().is_pointer()
    }

    fn is_constant_pointer(self) -> bool {
        self.is_pointer() && self.is_constant()
    }

    fn is_invoking(self) -> bool {
        self.op() == Some(Op::Invoke)
    }

    bind! {
        /// The alloca, global or other pointer that this one is derived from.
        fn origin(is_pointer) -> Value<'c> = llspec_underlying_object;
        fn moved_by(is_constant_pointer, bytes: i64) -> Value<'c> = llspec_constant_offset;
        fn as_integer(is_constant_pointer, ty: Type<'c>) -> Value<'c> = LLVMConstPtrToInt;
        fn as_pointer(is_constant, ty: Type<'c>) -> Value<'c> = LLVMConstIntToPtr;
        /// Replaces an invoke with a call that is known not to throw.
        fn drop_unwind_edge(is_invoking) -> Value<'c> = llspec_change_to_call;
        /// Replaces this instruction and the rest of its block with `unreachable`.
        fn end_block_here(is_instruction) = llspec_change_to_unreachable;
        /// Turns the constant expressions that use this global in code into instructions.
        fn expand_constant_users(is_global) = llspec_expand_constant_users;
        fn clear_instruction_metadata(is_instruction) = llspec_clear_instruction_metadata;
        fn clear_call_attributes(is_call) = llspec_clear_call_attributes;
    }

    /// A pointer as another one and a constant number of bytes.
    pub fn base_and_offset(self, module: &Module) -> (Self, i64) {
        assert!(self.is_pointer());
        let mut offset = 0;
        // SAFETY: it is a pointer, and the layout lives as long as the module.
        let base = unsafe {
            llspec_strip_offsets(self.0, LLVMGetModuleDataLayout(module.as_mut_ptr()), &mut offset)
        };
        (Self::from_c(base), offset)
    }

    /// The bytes of a constant number, or of a constant array or vector of numbers.
    pub fn raw_bytes(self) -> Option<Vec<u8>> {
        extern "C" fn take(bytes: *mut c_void, start: *const u8, size: usize) {
            // SAFETY: this is the option below, and LLVM passes that many bytes.
            unsafe { *bytes.cast() = Some(std::slice::from_raw_parts(start, size).to_vec()) }
        }
        let mut bytes: Option<Vec<u8>> = None;
        // SAFETY: it takes any value, and `take` runs before it returns.
        unsafe { llspec_raw_bytes(self.0, (&raw mut bytes).cast(), take) };
        bytes
    }

    /// A constant struct with no padding.
    pub fn packed(fields: &[Self]) -> Self {
        assert!(fields.iter().all(|field| field.is_constant()));
        // SAFETY: LLVM copies that many constants.
        Self::from_c(unsafe {
            let context = LLVMGetValueContext(fields[0].0);
            LLVMConstStructInContext(context, handles(fields).as_mut_ptr(), fields.len().to_c(), 1)
        })
    }
}

impl<'c> Type<'c> {
    fn is_number(self) -> bool {
        self.is_sized() && self.members().is_empty() && !self.is_pointer() && !self.is_struct()
    }

    /// An integer or floating-point constant, from its bytes.
    pub fn number(self, bytes: &[u8]) -> Value<'c> {
        assert!(self.is_number());
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let words: Vec<u64> = bytes.chunks(8).map(word).collect();
        // SAFETY: it is such a type, and LLVM reads that many words.
        Value::from_c(unsafe { llspec_number(self.0, words.as_ptr(), words.len()) })
    }

    /// A constant array of this type, which is a float or an integer of 1, 2, 4 or 8 bytes.
    pub fn numbers(self, bytes: &[u8]) -> Value<'c> {
        assert!(self.is_float() || matches!(self.width(), 8 | 16 | 32 | 64));
        // SAFETY: it is such a type, and LLVM copies that many bytes.
        Value::from_c(unsafe { LLVMConstDataArray(self.0, bytes.as_ptr().cast(), bytes.len()) })
    }

    /// A constant of this array, vector or struct type.
    pub fn aggregate(self, parts: &[Value<'c>]) -> Value<'c> {
        if self.is_vector() {
            return Value::vector(parts);
        }
        let types =
            if self.is_array() { vec![self.element(); self.length() as usize] } else { self.members() };
        assert!(parts.iter().all(|part| part.is_constant()) && parts.iter().map(|part| part.ty()).eq(types));
        let mut list = handles(parts);
        // SAFETY: the parts are the constants that the type holds.
        Value::from_c(unsafe {
            if self.is_array() {
                LLVMConstArray2(self.element().0, list.as_mut_ptr(), list.len() as u64)
            } else {
                LLVMConstNamedStruct(self.0, list.as_mut_ptr(), list.len().to_c())
            }
        })
    }
}
