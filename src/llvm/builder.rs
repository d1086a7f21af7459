//! Makes instructions. LLVM folds those whose operands are constant.

use super::bind::{FromC, ToC, handles};
use super::{Block, Op, Place, Type, Value};
use inkwell::{FloatPredicate, IntPredicate};
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMDIBuilderCreateDebugLocation, LLVMGetSubprogram, LLVMInstructionGetDebugLoc};
use llvm_sys::prelude::*;
use std::ffi::c_char;
use std::marker::PhantomData;
use std::ptr;

const UNNAMED: *const c_char = c"".as_ptr();

/// A place to add instructions.
pub struct Builder<'c>(LLVMBuilderRef, PhantomData<&'c ()>);

macro_rules! build {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) = $c:ident $(, $unnamed:ident)?;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self $(, $argument: $type)*) -> Value<'c> {
            // SAFETY: the handles are alive and the builder has a place. The verifier checks the types.
            Value::from_c(unsafe { $c(self.0 $(, $argument.to_c())* $(, $unnamed)?) })
        }
    )*};
}

impl ToC<llvm_sys::LLVMOpcode> for Op {
    fn to_c(self) -> llvm_sys::LLVMOpcode {
        self.into()
    }
}

impl<'c> Builder<'c> {
    /// Adds to the end of a block.
    pub fn at_end(block: Block<'c>) -> Self {
        // SAFETY: the block is alive, and in a function.
        unsafe {
            let context = LLVMGetValueContext(block.as_value().0);
            let builder = LLVMCreateBuilderInContext(context);
            LLVMPositionBuilderAtEnd(builder, block.0);
            // In a function with debug info, every call needs a location.
            let scope = LLVMGetSubprogram(block.function().0);
            if !scope.is_null() {
                let nowhere = LLVMDIBuilderCreateDebugLocation(context, 0, 0, scope, ptr::null_mut());
                LLVMSetCurrentDebugLocation2(builder, nowhere);
            }
            Self(builder, PhantomData)
        }
    }

    /// Adds before an instruction, with its source line.
    pub fn before(instruction: Value<'c>) -> Self {
        let builder = Self::at_end(instruction.block());
        // SAFETY: it is an instruction of that block. This way of placing keeps the location.
        unsafe { LLVMPositionBuilder(builder.0, instruction.block().0, instruction.0) };
        builder.locate(instruction);
        builder
    }

    /// Makes instructions that are in no block yet, in this type's context.
    pub fn detached(any: Type<'c>) -> Self {
        // SAFETY: any type has a context. Only a call, which needs no data layout, is made this way.
        Self(unsafe { LLVMCreateBuilderInContext(LLVMGetTypeContext(any.0)) }, PhantomData)
    }

    /// Adds to the start of a function, where allocas belong.
    pub fn at_entry(function: Value<'c>) -> Self {
        let entry = function.first_block().expect("a body");
        entry.first().map_or_else(|| Self::at_end(entry), Self::before)
    }

    /// Gives what follows the source line of this instruction, if it has one.
    pub fn locate(&self, instruction: Value<'c>) {
        assert!(instruction.is_instruction());
        // SAFETY: it is an instruction.
        unsafe {
            let location = LLVMInstructionGetDebugLoc(instruction.0);
            if !location.is_null() {
                LLVMSetCurrentDebugLocation2(self.0, location);
            }
        }
    }

    pub fn block(&self) -> Block<'c> {
        // SAFETY: the builder has a place.
        Block::from_c(unsafe { LLVMGetInsertBlock(self.0) })
    }

    /// Goes on at the end of another block.
    pub fn continue_in(&self, block: Block<'c>) {
        // SAFETY: the block is alive.
        unsafe { LLVMPositionBuilderAtEnd(self.0, block.0) }
    }

    /// Places an instruction that is in no block.
    pub fn insert(&self, instruction: Value<'c>) -> Value<'c> {
        // SAFETY: it is an instruction with no parent.
        unsafe {
            assert!(instruction.is_instruction() && LLVMGetInstructionParent(instruction.0).is_null());
            LLVMInsertIntoBuilder(self.0, instruction.0);
        }
        instruction
    }

    build! {
        fn binary(op: Op, left: Value<'c>, right: Value<'c>) = LLVMBuildBinOp, UNNAMED;
        fn cast(op: Op, value: Value<'c>, ty: Type<'c>) = LLVMBuildCast, UNNAMED;
        fn resize(value: Value<'c>, ty: Type<'c>, signed: bool) = LLVMBuildIntCast2, UNNAMED;
        fn not(value: Value<'c>) = LLVMBuildNot, UNNAMED;
        fn negate_float(value: Value<'c>) = LLVMBuildFNeg, UNNAMED;
        fn freeze(value: Value<'c>) = LLVMBuildFreeze, UNNAMED;
        fn icmp(predicate: IntPredicate, left: Value<'c>, right: Value<'c>) = LLVMBuildICmp, UNNAMED;
        fn fcmp(predicate: FloatPredicate, left: Value<'c>, right: Value<'c>) = LLVMBuildFCmp, UNNAMED;
        fn select(condition: Value<'c>, yes: Value<'c>, no: Value<'c>) = LLVMBuildSelect, UNNAMED;
        fn phi(ty: Type<'c>) = LLVMBuildPhi, UNNAMED;
        fn alloca(ty: Type<'c>) = LLVMBuildAlloca, UNNAMED;
        fn extract_at(vector: Value<'c>, lane: Value<'c>) = LLVMBuildExtractElement, UNNAMED;
        fn insert_at(vector: Value<'c>, element: Value<'c>, lane: Value<'c>) = LLVMBuildInsertElement, UNNAMED;
        fn extract_field(aggregate: Value<'c>, field: usize) = LLVMBuildExtractValue, UNNAMED;
        fn insert_field(aggregate: Value<'c>, value: Value<'c>, field: usize) = LLVMBuildInsertValue, UNNAMED;
        fn jump(to: Block<'c>) = LLVMBuildBr;
        fn branch(condition: Value<'c>, yes: Block<'c>, no: Block<'c>) = LLVMBuildCondBr;
        fn unreachable() = LLVMBuildUnreachable;
    }

    pub fn load(&self, ty: Type<'c>, pointer: Value<'c>, alignment: u32) -> Value<'c> {
        // SAFETY: as for the methods above.
        let load = Value::from_c(unsafe { LLVMBuildLoad2(self.0, ty.0, pointer.0, UNNAMED) });
        load.set_alignment(alignment);
        load
    }

    pub fn store(&self, value: Value<'c>, pointer: Value<'c>, alignment: u32) -> Value<'c> {
        // SAFETY: as for the methods above.
        let store = Value::from_c(unsafe { LLVMBuildStore(self.0, value.0, pointer.0) });
        store.set_alignment(alignment);
        store
    }

    pub fn address(&self, ty: Type<'c>, pointer: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        let count = indices.len().to_c();
        // SAFETY: LLVM copies that many.
        Value::from_c(unsafe {
            LLVMBuildGEP2(self.0, ty.0, pointer.0, handles(indices).as_mut_ptr(), count, UNNAMED)
        })
    }

    /// A pointer, moved by a number of bytes.
    pub fn offset(&self, pointer: Value<'c>, bytes: i64) -> Value<'c> {
        let ty = pointer.ty();
        if bytes == 0 {
            pointer
        } else {
            self.address(ty.integer(8), pointer, &[ty.integer(64).constant(bytes)])
        }
    }

    pub fn extract(&self, vector: Value<'c>, lane: usize) -> Value<'c> {
        self.extract_at(vector, vector.ty().integer(64).constant(lane as i64))
    }

    /// A vector of these scalars.
    pub fn pack(&self, elements: &[Value<'c>]) -> Value<'c> {
        let ty = elements[0].ty();
        let insert =
            |vector, (lane, &element)| self.insert_at(vector, element, ty.integer(64).constant(lane));
        (0..).zip(elements).fold(ty.vector(elements.len()).poison(), insert)
    }

    /// Picks elements from two vectors laid end to end. `None` is poison.
    pub fn shuffle(&self, left: Value<'c>, right: Value<'c>, mask: &[Option<usize>]) -> Value<'c> {
        assert!(left.ty() == right.ty() && mask.iter().flatten().all(|&lane| lane < 2 * left.ty().lanes()));
        let int = left.ty().integer(32);
        let mask: Vec<_> =
            mask.iter().map(|lane| lane.map_or(int.poison(), |i| int.constant(i as i64))).collect();
        // SAFETY: the operands and the mask were checked.
        Value::from_c(unsafe {
            LLVMBuildShuffleVector(self.0, left.0, right.0, Value::vector(&mask).0, UNNAMED)
        })
    }

    /// Picks elements from one vector.
    pub fn permute(&self, vector: Value<'c>, mask: impl IntoIterator<Item = Option<usize>>) -> Value<'c> {
        self.shuffle(vector, vector.ty().poison(), &Vec::from_iter(mask))
    }

    pub fn splat(&self, scalar: Value<'c>, lanes: usize) -> Value<'c> {
        self.permute(self.pack(&[scalar]), vec![Some(0); lanes])
    }

    pub fn switch(
        &self,
        value: Value<'c>,
        default: Block<'c>,
        cases: &[(Value<'c>, Block<'c>)],
    ) -> Value<'c> {
        assert!(cases.iter().all(|(case, _)| case.is_constant() && case.ty() == value.ty()));
        // SAFETY: the cases are constants of the right type.
        unsafe {
            let switch = LLVMBuildSwitch(self.0, value.0, default.0, cases.len().to_c());
            cases.iter().for_each(|(case, block)| LLVMAddCase(switch, case.0, block.0));
            Value::from_c(switch)
        }
    }

    /// Returns this value, or nothing if it has no type.
    pub fn ret(&self, value: Option<Value<'c>>) -> Value<'c> {
        let value = value.filter(|value| !value.ty().is_void());
        // SAFETY: as for the methods above.
        Value::from_c(unsafe {
            value.map_or_else(|| LLVMBuildRetVoid(self.0), |value| LLVMBuildRet(self.0, value.0))
        })
    }

    /// Calls a function with its own signature and convention.
    pub fn call(&self, function: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let call = self.call_as(function.value_type(), function, arguments);
        call.set_convention(function.convention());
        call
    }

    pub fn call_as(&self, signature: Type<'c>, callee: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        assert!(signature.is_function());
        let (mut list, count) = (handles(arguments), arguments.len().to_c());
        // SAFETY: LLVM copies that many.
        Value::from_c(unsafe {
            LLVMBuildCall2(self.0, signature.0, callee.0, list.as_mut_ptr(), count, UNNAMED)
        })
    }

    /// A call or an invoke with the convention, bundles, unwind edge and function attributes of `old`.
    pub fn call_like(
        &self,
        old: Value<'c>,
        signature: Type<'c>,
        callee: Value<'c>,
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        let (mut list, count, bundle_count) =
            (handles(arguments), arguments.len().to_c(), old.bundle_count());
        // SAFETY: `old` is a call with that many bundles, each of which is a copy to dispose of.
        let new = Value::from_c(unsafe {
            let mut bundles: Vec<_> =
                (0..bundle_count).map(|i| LLVMGetOperandBundleAtIndex(old.0, i)).collect();
            let (b, ty, f, list, with) =
                (self.0, signature.0, callee.0, list.as_mut_ptr(), bundles.as_mut_ptr());
            let new = if old.is_plain_call() {
                LLVMBuildCallWithOperandBundles(b, ty, f, list, count, with, bundle_count, UNNAMED)
            } else {
                let (normal, unwind) = (LLVMGetNormalDest(old.0), LLVMGetUnwindDest(old.0));
                LLVMBuildInvokeWithOperandBundles(
                    b,
                    ty,
                    f,
                    list,
                    count,
                    normal,
                    unwind,
                    with,
                    bundle_count,
                    UNNAMED,
                )
            };
            bundles.into_iter().for_each(|bundle| LLVMDisposeOperandBundle(bundle));
            new
        });
        new.set_convention(old.convention());
        new.copy_attributes(Place::Function, old, Place::Function);
        new
    }

    /// Calls an intrinsic, named without the suffixes that `overloads` give it.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>]) -> Value<'c> {
        // SAFETY: the intrinsic exists, and LLVM copies that many types.
        let function = Value::from_c(unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert!(id != 0, "LLVM has no {name}");
            let module = LLVMGetGlobalParent(self.block().function().0);
            LLVMGetIntrinsicDeclaration(module, id, handles(overloads).as_mut_ptr(), overloads.len())
        });
        self.call(function, arguments)
    }

    pub fn copy_memory(&self, to: Value<'c>, from: Value<'c>, bytes: u64) -> Value<'c> {
        let size = to.ty().integer(64).constant(bytes as i64);
        // SAFETY: as for the methods above.
        Value::from_c(unsafe { LLVMBuildMemCpy(self.0, to.0, 1, from.0, 1, size.0) })
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // SAFETY: the builder is this value's own.
        unsafe { LLVMDisposeBuilder(self.0) }
    }
}
