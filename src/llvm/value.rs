//! Any LLVM value. Passes ask what a value is, where inkwell's types would have them convert it.

use super::bind::{FromC, ToC, bind, handles, kinds, text};
use super::shim::*;
use super::{Block, Type};
use inkwell::values::AsValueRef;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use std::marker::PhantomData;
use std::{fmt, iter};

/// A handle to a value. As with inkwell's, it must not be used once the value is erased.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'c>(pub(super) LLVMValueRef, pub(super) PhantomData<&'c ()>);

impl<'c> Value<'c> {
    /// The same value as one of inkwell's.
    pub fn of(value: impl AsValueRef + 'c) -> Self {
        Self::from_c(value.as_value_ref())
    }

    kinds! {
        is_argument = LLVMIsAArgument,
        is_block = LLVMIsABasicBlock,
        is_inline_asm = LLVMIsAInlineAsm,
        is_user = LLVMIsAUser,
        is_constant = LLVMIsAConstant,
        is_constant_expression = LLVMIsAConstantExpr,
        is_block_address = LLVMIsABlockAddress,
        is_undefined = LLVMIsAUndefValue,
        is_global = LLVMIsAGlobalValue,
        is_global_object = LLVMIsAGlobalObject,
        is_function = LLVMIsAFunction,
        is_variable = LLVMIsAGlobalVariable,
        is_alias = LLVMIsAGlobalAlias,
        is_instruction = LLVMIsAInstruction,
    }

    pub(super) fn any(self) -> bool {
        true
    }

    bind! {
        fn ty(any) -> Type<'c> = LLVMTypeOf;
        fn is_null(any) -> bool = LLVMIsNull;
        /// An element of a constant array, struct or vector.
        fn element(is_constant, position: usize) -> Option<Value<'c>> = LLVMGetAggregateElement;
        fn remove_dead_constant_users(is_constant) = llspec_remove_dead_constant_users;
        fn argument_of(is_argument) -> Value<'c> = LLVMGetParamParent;
        /// The block whose address this is.
        fn addressed_block(is_block_address) -> Block<'c> = LLVMGetBlockAddressBasicBlock;
    }

    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: LLVM returns the name and its length.
        unsafe { text(LLVMGetValueName2(self.0, &mut length), length) }
    }

    /// Renames the value. LLVM adds a suffix to a name that is taken.
    pub fn set_name(self, name: &str) {
        // SAFETY: LLVM copies that many bytes.
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    /// The value of an integer constant of up to 64 bits, sign-extended.
    pub fn signed(self) -> Option<i64> {
        // SAFETY: it is such a constant.
        self.is_small_integer().then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// The value of an integer constant of up to 64 bits, zero-extended.
    pub fn unsigned(self) -> Option<u64> {
        // SAFETY: it is such a constant.
        self.is_small_integer().then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    fn is_small_integer(self) -> bool {
        // SAFETY: the cast takes any value.
        unsafe { !LLVMIsAConstantInt(self.0).is_null() && self.ty().is_integer() && self.ty().width() <= 64 }
    }

    /// The bytes of a constant array of `i8`.
    pub fn bytes(self) -> Option<Vec<u8>> {
        let mut length = 0;
        // SAFETY: each call is made only on what the one before has vouched for.
        unsafe {
            (!LLVMIsAConstantDataArray(self.0).is_null() && LLVMIsConstantString(self.0) != 0).then(|| {
                std::slice::from_raw_parts(LLVMGetAsString(self.0, &mut length).cast(), length).to_vec()
            })
        }
    }

    /// The text of an inline assembly expression.
    pub fn assembly(self) -> Option<String> {
        let mut length = 0;
        // SAFETY: it is inline assembly, and LLVM returns the length.
        self.is_inline_asm().then(|| unsafe { text(LLVMGetInlineAsmAsmString(self.0, &mut length), length) })
    }

    pub fn operand_count(self) -> usize {
        // SAFETY: it is a user.
        if self.is_user() { unsafe { LLVMGetNumOperands(self.0) as usize } } else { 0 }
    }

    #[track_caller]
    pub fn operand(self, position: usize) -> Self {
        assert!(position < self.operand_count());
        // SAFETY: it is a user with that operand.
        Self::from_c(unsafe { LLVMGetOperand(self.0, position as u32) })
    }

    pub fn operands(self) -> impl Iterator<Item = Self> + use<'c> {
        // SAFETY: it is a user with that many operands. A function's may be null.
        (0..self.operand_count() as u32)
            .filter_map(move |i| Option::from_c(unsafe { LLVMGetOperand(self.0, i) }))
    }

    pub fn set_operand(self, position: usize, value: Self) {
        assert!(self.is_instruction() && position < self.operand_count());
        // SAFETY: it is an instruction with that operand.
        unsafe { LLVMSetOperand(self.0, position as u32, value.0) }
    }

    /// Changes each operand of an instruction for which `new` has a value.
    pub fn map_operands(self, mut new: impl FnMut(Self) -> Option<Self>) {
        for position in 0..self.operand_count() {
            if let Some(value) = new(self.operand(position)) {
                self.set_operand(position, value);
            }
        }
    }

    /// A user for each use. Plain constants have no list of them.
    pub fn users(self) -> Vec<Self> {
        let nonnull = |link: llvm_sys::prelude::LLVMUseRef| (!link.is_null()).then_some(link);
        // SAFETY: the list is read to its end before anything can change it.
        unsafe {
            iter::successors(nonnull(LLVMGetFirstUse(self.0)), |&link| nonnull(LLVMGetNextUse(link)))
                .map(|link| Self::from_c(LLVMGetUser(link)))
                .collect()
        }
    }

    pub fn is_used(self) -> bool {
        // SAFETY: any value may be asked.
        unsafe { !LLVMGetFirstUse(self.0).is_null() }
    }

    #[track_caller]
    pub fn replace_uses(self, new: Self) {
        assert!(self != new && self.ty() == new.ty());
        // SAFETY: they differ, and have one type.
        unsafe { LLVMReplaceAllUsesWith(self.0, new.0) }
    }

    /// This constant, with some of the constants inside it replaced.
    pub fn with_replaced(self, pairs: &[(Self, Self)]) -> Self {
        assert!(self.is_constant());
        let (from, to): (Vec<Self>, Vec<Self>) = pairs.iter().copied().unzip();
        // SAFETY: both lists have that length.
        Self::from_c(unsafe {
            llspec_map_constant(self.0, handles(&from).as_ptr(), handles(&to).as_ptr(), to.len())
        })
    }

    /// A constant vector.
    pub fn vector(elements: &[Self]) -> Self {
        assert!(
            !elements.is_empty() && elements.iter().all(|e| e.is_constant() && e.ty() == elements[0].ty())
        );
        // SAFETY: they are constants of one type.
        Self::from_c(unsafe { LLVMConstVector(handles(elements).as_mut_ptr(), elements.len().to_c()) })
    }

    /// The globals that this constant names, itself included.
    pub fn globals_within(self) -> Vec<Self> {
        let (mut found, mut seen, mut pending) = (Vec::new(), std::collections::HashSet::new(), vec![self]);
        while let Some(value) = pending.pop() {
            if value.is_global() {
                found.push(value);
            } else if value.is_block_address() {
                found.push(value.addressed_block().function());
            } else if value.is_constant() && value.operand_count() > 0 && seen.insert(value) {
                pending.extend(value.operands());
            }
        }
        found
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: LLVM allocates the string for its caller.
        f.write_str(&unsafe { super::module::message(LLVMPrintValueToString(self.0)) })
    }
}
