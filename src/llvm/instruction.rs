//! Values that are instructions, and the blocks that hold them.

use super::bind::{FromC, bind, handles, kinds, text};
use super::shim::*;
use super::{Op, Type, Value};
use crate::diagnostic::Location;
use inkwell::{AtomicOrdering, FloatPredicate, IntPredicate};
use llvm_sys::LLVMTailCallKind;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMBasicBlockRef;
use std::iter;
use std::marker::PhantomData;

impl<'c> Value<'c> {
    kinds! {
        is_plain_call = LLVMIsACallInst,
        is_phi = LLVMIsAPHINode,
        is_alloca = LLVMIsAAllocaInst,
        is_load = LLVMIsALoadInst,
        is_store = LLVMIsAStoreInst,
        is_cast = LLVMIsACastInst,
        is_binary = LLVMIsABinaryOperator,
        is_icmp = LLVMIsAICmpInst,
        is_fcmp = LLVMIsAFCmpInst,
        is_switch = LLVMIsASwitchInst,
        is_branch = LLVMIsABranchInst,
        is_terminator = LLVMIsATerminatorInst,
    }

    bind! {
        fn block(is_instruction) -> Block<'c> = LLVMGetInstructionParent;
        fn next(is_instruction) -> Option<Value<'c>> = LLVMGetNextInstruction;
        fn previous(is_instruction) -> Option<Value<'c>> = LLVMGetPreviousInstruction;
        fn erase(is_unused_instruction) = LLVMInstructionEraseFromParent;
        /// A copy that is in no block yet.
        fn duplicate(is_instruction) -> Value<'c> = LLVMInstructionClone;
        fn move_before(is_instruction, next: Value<'c>) = llspec_move_before;
        /// Copies `nsw`, `exact`, fast-math flags and the like.
        fn copy_flags(is_instruction, from: Value<'c>) = llspec_copy_flags;
        fn fast_math(can_be_fast) -> u32 = LLVMGetFastMathFlags;
        fn add_fast_math(can_be_fast, flags: u32) = LLVMSetFastMathFlags;
        /// Drops what holds only where the instruction ran before.
        fn drop_assumptions(is_instruction) = llspec_drop_assumptions;
        fn has_side_effects(is_instruction) -> bool = llspec_may_have_side_effects;
        fn touches_memory(is_instruction) -> bool = llspec_touches_memory;
        fn alignment(has_alignment) -> u32 = LLVMGetAlignment;
        fn set_alignment(has_alignment, bytes: u32) = LLVMSetAlignment;
        fn is_volatile(is_access) -> bool = LLVMGetVolatile;
        fn set_volatile(is_access, volatile: bool) = LLVMSetVolatile;
        /// The value that leads to a switch's successor at this position, from 1.
        fn case(is_switch, position: usize) -> Value<'c> = LLVMGetSwitchCaseValue;
        fn ordering(is_access) -> AtomicOrdering = LLVMGetOrdering;
        fn set_ordering(is_access, ordering: AtomicOrdering) = LLVMSetOrdering;
        fn allocated_type(is_alloca) -> Type<'c> = LLVMGetAllocatedType;
        fn indexed_type(is_address) -> Type<'c> = LLVMGetGEPSourceElementType;
        fn int_predicate(is_icmp) -> IntPredicate = LLVMGetICmpPredicate;
        fn float_predicate(is_fcmp) -> FloatPredicate = LLVMGetFCmpPredicate;
        fn set_incoming_block(is_phi, position: usize, block: Block<'c>) = llspec_set_incoming_block;
        fn callee(is_call) -> Value<'c> = LLVMGetCalledValue;
        /// Replaces a direct call with the callee's body, where LLVM can.
        fn inline(is_call) -> bool = llspec_inline_call;
        fn called_type(is_call) -> Type<'c> = LLVMGetCalledFunctionType;
        fn argument_count(is_call) -> usize = LLVMGetNumArgOperands;
        fn bundle_count(is_call) -> u32 = LLVMGetNumOperandBundles;
        fn tail_kind(is_plain_call) -> LLVMTailCallKind = LLVMGetTailCallKind;
        fn set_tail_kind(is_plain_call, kind: LLVMTailCallKind) = LLVMSetTailCallKind;
    }

    /// The operation of an instruction or a constant expression.
    pub fn op(self) -> Option<Op> {
        // SAFETY: each is asked only of its own kind.
        unsafe {
            if self.is_instruction() {
                Some(LLVMGetInstructionOpcode(self.0).into())
            } else {
                self.is_constant_expression().then(|| LLVMGetConstOpcode(self.0).into())
            }
        }
    }

    /// Whether it is a call or an invoke.
    pub fn is_call(self) -> bool {
        matches!(self.op(), Some(Op::Call | Op::Invoke))
    }

    /// Whether it is a `getelementptr`.
    pub fn is_address(self) -> bool {
        self.op() == Some(Op::GetElementPtr)
    }

    /// Whether it is a load or a store.
    pub fn is_access(self) -> bool {
        self.is_load() || self.is_store()
    }

    /// Whether it is a load or a store that is neither volatile nor atomic.
    pub fn is_simple_access(self) -> bool {
        self.is_access() && !self.is_volatile() && self.ordering() == AtomicOrdering::NotAtomic
    }

    pub fn is_must_tail(self) -> bool {
        self.is_plain_call() && self.tail_kind() == LLVMTailCallKind::LLVMTailCallKindMustTail
    }

    fn is_unused_instruction(self) -> bool {
        self.is_instruction() && !self.is_used()
    }

    fn can_be_fast(self) -> bool {
        // SAFETY: any value may be asked.
        self.is_instruction() && unsafe { LLVMCanValueUseFastMathFlags(self.0) != 0 }
    }

    fn has_alignment(self) -> bool {
        self.is_access() || self.is_alloca() || self.is_global_object()
    }

    /// The address of a load or a store.
    pub fn pointer(self) -> Self {
        self.operand(self.is_store().into())
    }

    /// The type that a load or a store moves.
    pub fn accessed_type(self) -> Type<'c> {
        if self.is_store() { self.operand(0).ty() } else { self.ty() }
    }

    /// The function that holds an instruction.
    pub fn function(self) -> Self {
        self.block().function()
    }

    /// Replaces an instruction's uses, and erases it.
    pub fn replace(self, new: Self) {
        self.replace_uses(new);
        self.erase();
    }

    pub fn arguments(self) -> Vec<Self> {
        self.operands().take(self.argument_count()).collect()
    }

    /// The function that a call names, if it is a call that names one.
    pub fn called_function(self) -> Option<Self> {
        self.is_call().then(|| self.callee()).filter(|callee| callee.is_function())
    }

    /// The name of the intrinsic that this calls.
    pub fn intrinsic(self) -> Option<String> {
        self.called_function().filter(|callee| callee.is_intrinsic()).map(Self::name)
    }

    /// Whether this calls an intrinsic whose name starts with one of these.
    pub fn calls_intrinsic(self, prefixes: &[&str]) -> bool {
        self.intrinsic().is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
    }

    /// Calls another function of the same signature.
    pub fn set_callee(self, callee: Self) {
        assert!(self.is_call());
        self.set_operand(self.operand_count() - 1, callee);
    }

    /// The calling convention of a function or a call.
    pub fn convention(self) -> u32 {
        assert!(self.is_function() || self.is_call());
        // SAFETY: each is asked only of its own kind.
        unsafe {
            if self.is_call() { LLVMGetInstructionCallConv(self.0) } else { LLVMGetFunctionCallConv(self.0) }
        }
    }

    pub fn set_convention(self, convention: u32) {
        assert!(self.is_function() || self.is_call());
        let set = if self.is_call() { LLVMSetInstructionCallConv } else { LLVMSetFunctionCallConv };
        // SAFETY: the setter is the one for its kind.
        unsafe { set(self.0, convention) }
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Self, Block<'c>)> {
        assert!(self.is_phi());
        // SAFETY: a phi has a block for each operand.
        self.operands()
            .zip(0..)
            .map(|(v, i)| (v, Block::from_c(unsafe { LLVMGetIncomingBlock(self.0, i) })))
            .collect()
    }

    /// A phi's value when control comes from this block.
    pub fn incoming_from(self, block: Block<'c>) -> Option<Self> {
        self.incoming().into_iter().find(|&(_, from)| from == block).map(|(value, _)| value)
    }

    pub fn add_incoming(self, mut value: Self, mut block: Block<'c>) {
        assert!(self.is_phi() && self.ty() == value.ty());
        // SAFETY: it is a phi, and each list has one item.
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut block.0, 1) }
    }

    /// What the instruction gives with these operands, if that is a constant or an existing value.
    pub fn simplified(self, operands: &[Self]) -> Option<Self> {
        assert!(self.is_instruction() && self.operands().map(Self::ty).eq(operands.iter().map(|o| o.ty())));
        // SAFETY: there is an operand of the right type for each.
        Option::from_c(unsafe { llspec_simplify(self.0, handles(operands).as_ptr()) })
    }

    /// The source line of an instruction or a function.
    pub fn location(self) -> Option<Location> {
        if !self.is_instruction() && !self.is_function() {
            return None;
        }
        let mut length = 0;
        // SAFETY: both take those kinds, and LLVM returns the length.
        let (file, line) = unsafe {
            (text(LLVMGetDebugLocFilename(self.0, &mut length), length as usize), LLVMGetDebugLocLine(self.0))
        };
        (line > 0 && !file.is_empty()).then_some(Location { file, line })
    }
}

/// A handle to a basic block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block<'c>(pub(super) LLVMBasicBlockRef, pub(super) PhantomData<&'c ()>);

impl<'c> Block<'c> {
    fn any(self) -> bool {
        true
    }

    bind! {
        fn as_value(any) -> Value<'c> = LLVMBasicBlockAsValue;
        fn function(any) -> Value<'c> = LLVMGetBasicBlockParent;
        fn next(any) -> Option<Block<'c>> = LLVMGetNextBasicBlock;
        fn first(any) -> Option<Value<'c>> = LLVMGetFirstInstruction;
        fn terminator(any) -> Value<'c> = LLVMGetBasicBlockTerminator;
        fn move_before(any, next: Block<'c>) = LLVMMoveBasicBlockBefore;
        /// Takes one edge from that block out of this one's phis.
        fn remove_predecessor(any, from: Block<'c>) = llspec_remove_predecessor;
    }

    /// The instructions, as they are now.
    pub fn instructions(self) -> Vec<Value<'c>> {
        iter::successors(self.first(), |instruction| instruction.next()).collect()
    }

    pub fn phis(self) -> Vec<Value<'c>> {
        iter::successors(self.first(), |instruction| instruction.next()).take_while(|i| i.is_phi()).collect()
    }

    /// In the terminator's order: for a conditional branch, the block for true comes first.
    pub fn successors(self) -> Vec<Self> {
        let last = self.terminator().0;
        // SAFETY: it is a terminator with that many successors.
        unsafe { (0..LLVMGetNumSuccessors(last)).map(|i| Self::from_c(LLVMGetSuccessor(last, i))).collect() }
    }

    /// A block for each edge to this one.
    pub fn predecessors(self) -> Vec<Self> {
        self.as_value().users().into_iter().filter(|user| user.is_instruction()).map(Value::block).collect()
    }

    /// Tells this block's phis that control now comes from another block.
    pub fn rename_predecessor(self, old: Self, new: Self) {
        for phi in self.phis() {
            let positions = phi.incoming().into_iter().enumerate().filter(|(_, (_, block))| *block == old);
            positions.for_each(|(position, _)| phi.set_incoming_block(position, new));
        }
    }

    /// Puts a new block on the edges from this block to another.
    pub fn split_edge(self, to: Self) -> Self {
        let between = self.function().add_block("");
        let edges = self.successors().into_iter().filter(|&next| next == to).count();
        (1..edges).for_each(|_| to.remove_predecessor(self));
        self.terminator().map_operands(|operand| (operand == to.as_value()).then(|| between.as_value()));
        to.rename_predecessor(self, between);
        super::Builder::at_end(between).jump(to);
        between
    }

    /// The constant that `indirectbr` takes.
    pub fn address(self) -> Value<'c> {
        // SAFETY: the block is in that function.
        Value::from_c(unsafe { LLVMBlockAddress(self.function().0, self.0) })
    }
}
