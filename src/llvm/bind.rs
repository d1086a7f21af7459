//! Turns a function of LLVM's C API into a method, in one line.

use super::{Block, Type, Value};
use inkwell::module::Linkage;
use inkwell::values::UnnamedAddress;
use inkwell::{AtomicOrdering, DLLStorageClass, FloatPredicate, GlobalVisibility, IntPredicate};
use llvm_sys::prelude::*;
use llvm_sys::*;
use std::ffi::c_char;
use std::marker::PhantomData;

/// Each line reads `fn name(receiver's kind, arguments) -> result = C function;`. The C API casts without
/// checking, so the method first asserts the kind, which is the name of a predicate.
macro_rules! bind {
    ($($(#[$doc:meta])* fn $name:ident($kind:ident $(, $argument:ident: $type:ty)*) $(-> $result:ty)? = $c:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name(self $(, $argument: $type)*) $(-> $result)? {
            use $crate::llvm::bind::{FromC, ToC};
            assert!(self.$kind(), concat!(stringify!($name), " needs ", stringify!($kind)));
            // SAFETY: the handles are alive, and the receiver is of the kind that the function casts it to.
            let result = unsafe { $c(self.to_c() $(, $argument.to_c())*) };
            FromC::from_c(result)
        }
    )*};
}
pub(super) use bind;

/// Defines predicates from LLVM's `LLVMIsA…` casts.
macro_rules! kinds {
    ($($name:ident = $c:ident,)*) => {$(
        pub fn $name(self) -> bool {
            // SAFETY: these casts take any live value.
            unsafe { !$c(self.0).is_null() }
        }
    )*};
}
pub(super) use kinds;

pub(super) trait ToC<C> {
    fn to_c(self) -> C;
}

pub(super) trait FromC<C> {
    fn from_c(c: C) -> Self;
}

macro_rules! convert {
    ($($rust:ty, $c:ty: |$x:ident| $to:expr, $from:expr;)*) => {$(
        impl ToC<$c> for $rust {
            fn to_c(self) -> $c {
                let $x = self;
                $to
            }
        }
        impl FromC<$c> for $rust {
            #[track_caller]
            fn from_c($x: $c) -> Self {
                $from
            }
        }
    )*};
}

macro_rules! handles {
    ($($name:ident = $c:ty,)*) => {$(convert! {
        Option<$name<'_>>, $c: |x| x.map_or(std::ptr::null_mut(), |x| x.0), (!x.is_null()).then_some($name(x, PhantomData));
        $name<'_>, $c: |x| x.0, Option::from_c(x).expect("LLVM returned a handle");
    })*};
}

handles! { Value = LLVMValueRef, Type = LLVMTypeRef, Block = LLVMBasicBlockRef, }

convert! {
    (), (): |x| x, x;
    bool, LLVMBool: |x| x.into(), x != 0;
    u32, u32: |x| x, x;
    usize, u32: |x| x as u32, x as usize;
    u64, u64: |x| x, x;
    i64, i64: |x| x, x;
    Linkage, LLVMLinkage: |x| x.into(), x.into();
    GlobalVisibility, LLVMVisibility: |x| x.into(), x.into();
    DLLStorageClass, LLVMDLLStorageClass: |x| x.into(), x.into();
    UnnamedAddress, LLVMUnnamedAddr: |x| x.into(), x.into();
    AtomicOrdering, LLVMAtomicOrdering: |x| x.into(), x.into();
    IntPredicate, LLVMIntPredicate: |x| x.into(), x.into();
    FloatPredicate, LLVMRealPredicate: |x| x.into(), x.into();
    LLVMTailCallKind, LLVMTailCallKind: |x| x, x;
}

/// Copies a string that LLVM owns.
///
/// # Safety
/// `start` is null, or points to `length` bytes.
pub(super) unsafe fn text(start: *const c_char, length: usize) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into()
}

/// The C handles of a list.
pub(super) fn handles<C, T: ToC<C> + Copy>(list: &[T]) -> Vec<C> {
    list.iter().map(|item| item.to_c()).collect()
}
