//! Any LLVM type, and its size in memory.

use super::Value;
use super::bind::{FromC, ToC, bind, handles};
use inkwell::module::Module;
use inkwell::types::AsTypeRef;
use llvm_sys::LLVMTypeKind::{self, *};
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;
use llvm_sys::target::*;
use std::fmt;
use std::marker::PhantomData;

/// A handle to a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'c>(pub(super) LLVMTypeRef, pub(super) PhantomData<&'c ()>);

macro_rules! type_kinds {
    ($($name:ident = $kind:pat,)*) => {$(
        pub fn $name(self) -> bool {
            matches!(self.kind(), $kind)
        }
    )*};
}

impl<'c> Type<'c> {
    /// The same type as one of inkwell's.
    pub fn of(ty: impl AsTypeRef + 'c) -> Self {
        Self::from_c(ty.as_type_ref())
    }

    fn kind(self) -> LLVMTypeKind {
        // SAFETY: any type may be asked.
        unsafe { LLVMGetTypeKind(self.0) }
    }

    type_kinds! {
        is_void = LLVMVoidTypeKind,
        is_integer = LLVMIntegerTypeKind,
        is_float = LLVMHalfTypeKind | LLVMBFloatTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind,
        is_pointer = LLVMPointerTypeKind,
        is_vector = LLVMVectorTypeKind,
        is_scalable = LLVMScalableVectorTypeKind,
        is_array = LLVMArrayTypeKind,
        is_struct = LLVMStructTypeKind,
        is_function = LLVMFunctionTypeKind,
    }

    /// Whether a vector can hold it.
    pub fn is_scalar(self) -> bool {
        self.is_integer() || self.is_float() || self.is_pointer()
    }

    fn any(self) -> bool {
        true
    }

    fn is_sequence(self) -> bool {
        self.is_vector() || self.is_array()
    }

    bind! {
        fn is_sized(any) -> bool = LLVMTypeIsSized;
        /// An integer's bits.
        fn width(is_integer) -> u32 = LLVMGetIntTypeWidth;
        fn element(is_sequence) -> Type<'c> = LLVMGetElementType;
        fn lanes(is_vector) -> usize = LLVMGetVectorSize;
        fn length(is_array) -> u64 = LLVMGetArrayLength2;
        fn result(is_function) -> Type<'c> = LLVMGetReturnType;
        fn is_variadic(is_function) -> bool = LLVMIsFunctionVarArg;
        fn vector(is_scalar, lanes: usize) -> Type<'c> = LLVMVectorType;
        fn array(is_sized, length: u64) -> Type<'c> = LLVMArrayType2;
        fn zero(is_sized) -> Value<'c> = LLVMConstNull;
        fn ones(is_sized) -> Value<'c> = LLVMConstAllOnes;
        fn poison(any) -> Value<'c> = LLVMGetPoison;
    }

    /// A struct's fields, a sequence's element, or a function's result and then its parameters.
    pub fn members(self) -> Vec<Self> {
        // SAFETY: the list has room for them all.
        unsafe {
            let mut list = vec![std::ptr::null_mut(); LLVMGetNumContainedTypes(self.0) as usize];
            LLVMGetSubtypes(self.0, list.as_mut_ptr());
            list.into_iter().map(Self::from_c).collect()
        }
    }

    pub fn parameters(self) -> Vec<Self> {
        assert!(self.is_function());
        self.members().split_off(1)
    }

    /// A vector's element, and any other type as it is.
    pub fn scalar(self) -> Self {
        if self.is_vector() { self.element() } else { self }
    }

    /// The signature that returns this type.
    pub fn function(self, parameters: &[Self], variadic: bool) -> Self {
        // SAFETY: LLVM copies that many.
        Self::from_c(unsafe {
            LLVMFunctionType(
                self.0,
                handles(parameters).as_mut_ptr(),
                parameters.len().to_c(),
                variadic.to_c(),
            )
        })
    }

    /// An integer constant, cut to the type's width.
    pub fn constant(self, value: i64) -> Value<'c> {
        let excess = 64u32.saturating_sub(self.width());
        // SAFETY: it is an integer type, and the value fits.
        Value::from_c(unsafe { LLVMConstInt(self.0, ((value << excess) >> excess) as u64, 1) })
    }

    // The types below come from this one's context, so that a pass needs no handle to it.

    pub fn integer(self, bits: u32) -> Self {
        // SAFETY: any type has a context.
        Self::from_c(unsafe { LLVMIntTypeInContext(LLVMGetTypeContext(self.0), bits) })
    }

    pub fn pointer(self) -> Self {
        // SAFETY: any type has a context.
        Self::from_c(unsafe { LLVMPointerTypeInContext(LLVMGetTypeContext(self.0), 0) })
    }

    pub fn float(self) -> Self {
        // SAFETY: any type has a context.
        Self::from_c(unsafe { LLVMFloatTypeInContext(LLVMGetTypeContext(self.0)) })
    }

    pub fn double(self) -> Self {
        // SAFETY: any type has a context.
        Self::from_c(unsafe { LLVMDoubleTypeInContext(LLVMGetTypeContext(self.0)) })
    }

    pub fn void(self) -> Self {
        // SAFETY: any type has a context.
        Self::from_c(unsafe { LLVMVoidTypeInContext(LLVMGetTypeContext(self.0)) })
    }

    pub fn structure(self, fields: &[Self]) -> Self {
        // SAFETY: any type has a context, and LLVM copies that many.
        Self::from_c(unsafe {
            LLVMStructTypeInContext(
                LLVMGetTypeContext(self.0),
                handles(fields).as_mut_ptr(),
                fields.len().to_c(),
                0,
            )
        })
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // SAFETY: LLVM allocates the string for its caller.
        f.write_str(&unsafe { super::module::message(LLVMPrintTypeToString(self.0)) })
    }
}

/// A module's data layout.
#[derive(Clone, Copy)]
pub struct Layout<'m>(LLVMTargetDataRef, PhantomData<&'m ()>);

impl<'m> Layout<'m> {
    pub fn of(module: &'m Module) -> Self {
        // SAFETY: the layout lives as long as the module.
        Self(unsafe { LLVMGetModuleDataLayout(module.as_mut_ptr()) }, PhantomData)
    }

    /// The distance between two elements of an array, in bytes.
    pub fn size(self, ty: Type) -> u64 {
        assert!(ty.is_sized());
        // SAFETY: the type has a size.
        unsafe { LLVMABISizeOfType(self.0, ty.0) }
    }

    /// The size without padding, in bits.
    pub fn bits(self, ty: Type) -> u64 {
        assert!(ty.is_sized());
        // SAFETY: the type has a size.
        unsafe { LLVMSizeOfTypeInBits(self.0, ty.0) }
    }

    pub fn alignment(self, ty: Type) -> u32 {
        assert!(ty.is_sized());
        // SAFETY: the type has a size.
        unsafe { LLVMABIAlignmentOfType(self.0, ty.0) }
    }

    /// Where a struct's field starts, in bytes.
    pub fn offset(self, ty: Type, field: usize) -> u64 {
        assert!(ty.is_struct() && field < ty.members().len());
        // SAFETY: the struct has that field.
        unsafe { LLVMOffsetOfElement(self.0, ty.0, field as u32) }
    }
}
