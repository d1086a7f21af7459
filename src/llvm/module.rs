//! What inkwell's modules lack, in terms of [`Value`].

use super::bind::FromC;
use super::shim::*;
use super::{Type, Value};
use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::collections::HashSet;
use std::ffi::{CStr, c_char, c_void};
use std::{iter, ptr};

pub trait ModuleExt<'c>: Sized {
    fn functions(&self) -> Vec<Value<'c>>;
    fn variables(&self) -> Vec<Value<'c>>;
    /// Aliases, then ifuncs.
    fn aliases(&self) -> Vec<Value<'c>>;
    /// Functions, variables, aliases and ifuncs.
    fn globals(&self) -> Vec<Value<'c>>;
    /// The global of any kind that has this name.
    fn named(&self, name: &str) -> Option<Value<'c>>;
    /// Declares an external function. A name that is taken gets a suffix.
    fn new_function(&self, name: &str, signature: Type<'c>) -> Value<'c>;
    /// Declares an external variable. A name that is taken gets a suffix.
    fn new_variable(&self, name: &str, ty: Type<'c>) -> Value<'c>;
    /// Another external name for a global.
    fn new_alias(&self, name: &str, aliasee: Value<'c>) -> Value<'c>;
    /// A copy in which only these globals are defined, and the rest declared.
    fn slice(&self, defined: &HashSet<Value<'c>>) -> Self;
    /// The value of an integer module flag.
    fn flag(&self, name: &str) -> Option<u64>;
    fn remove_named_metadata(&self, name: &str);
    fn module_assembly(&self) -> String;
    fn bitcode(&self) -> Vec<u8>;
    fn text(&self) -> String;
    /// Reads back what [`Self::bitcode`] wrote.
    fn from_bitcode(context: &'c Context, bitcode: &[u8]) -> Self;
}

type Step<T> = unsafe extern "C" fn(T) -> LLVMValueRef;

fn list<'c>(module: &Module<'c>, first: Step<LLVMModuleRef>, next: Step<LLVMValueRef>) -> Vec<Value<'c>> {
    // SAFETY: `next` takes what `first` gives, and the list is read before anything can change it.
    unsafe {
        iter::successors(Option::from_c(first(module.as_mut_ptr())), |v: &Value| Option::from_c(next(v.0)))
            .collect()
    }
}

impl<'c> ModuleExt<'c> for Module<'c> {
    fn functions(&self) -> Vec<Value<'c>> {
        list(self, LLVMGetFirstFunction, LLVMGetNextFunction)
    }

    fn variables(&self) -> Vec<Value<'c>> {
        list(self, LLVMGetFirstGlobal, LLVMGetNextGlobal)
    }

    fn aliases(&self) -> Vec<Value<'c>> {
        let ifuncs = list(self, LLVMGetFirstGlobalIFunc, LLVMGetNextGlobalIFunc);
        [list(self, LLVMGetFirstGlobalAlias, LLVMGetNextGlobalAlias), ifuncs].concat()
    }

    fn globals(&self) -> Vec<Value<'c>> {
        [self.functions(), self.variables(), self.aliases()].concat()
    }

    fn named(&self, name: &str) -> Option<Value<'c>> {
        let kinds = [
            LLVMGetNamedFunctionWithLength,
            LLVMGetNamedGlobalWithLength,
            LLVMGetNamedGlobalAlias,
            LLVMGetNamedGlobalIFunc,
        ];
        // SAFETY: LLVM reads that many bytes.
        kinds.iter().find_map(|get| {
            Option::from_c(unsafe { get(self.as_mut_ptr(), name.as_ptr().cast(), name.len()) })
        })
    }

    fn new_function(&self, name: &str, signature: Type<'c>) -> Value<'c> {
        assert!(signature.is_function());
        // SAFETY: it is a function type.
        let function =
            Value::from_c(unsafe { LLVMAddFunction(self.as_mut_ptr(), c"".as_ptr(), signature.0) });
        function.set_name(name);
        function
    }

    fn new_variable(&self, name: &str, ty: Type<'c>) -> Value<'c> {
        // SAFETY: the module and the type are alive.
        let variable = Value::from_c(unsafe { LLVMAddGlobal(self.as_mut_ptr(), ty.0, c"".as_ptr()) });
        variable.set_name(name);
        variable
    }

    fn new_alias(&self, name: &str, aliasee: Value<'c>) -> Value<'c> {
        let ty = aliasee.value_type();
        // SAFETY: only a global has a value type.
        let alias = Value::from_c(unsafe {
            let alias = LLVMAddAlias2(self.as_mut_ptr(), ty.0, 0, aliasee.0, c"".as_ptr());
            llspec_copy_thread_local_mode(alias, aliasee.0);
            alias
        });
        alias.set_name(name);
        alias
    }

    fn slice(&self, defined: &HashSet<Value<'c>>) -> Self {
        extern "C" fn keep(set: *mut c_void, global: LLVMValueRef) -> bool {
            // SAFETY: this is the set below, which outlives the cloning.
            unsafe { &*set.cast::<HashSet<Value>>() }.contains(&Value::from_c(global))
        }
        // SAFETY: the clone is a new module of the same context, which inkwell then owns.
        let slice = unsafe {
            Module::new(llspec_clone_module(
                self.as_mut_ptr(),
                ptr::from_ref(defined).cast_mut().cast(),
                keep,
            ))
        };
        // LLVM copies every ifunc, and an ifunc cannot be a declaration.
        for ifunc in slice.aliases().into_iter().filter(|symbol| !symbol.is_alias()) {
            let (name, declared) = (ifunc.name(), slice.new_function("", ifunc.value_type()));
            ifunc.replace_uses(declared);
            ifunc.erase_global();
            declared.set_name(&name);
        }
        slice
    }

    fn flag(&self, name: &str) -> Option<u64> {
        // SAFETY: a flag that exists is metadata; as a value, a constant one has that constant as its operand.
        unsafe {
            let flag = LLVMGetModuleFlag(self.as_mut_ptr(), name.as_ptr().cast(), name.len());
            let flag = (!flag.is_null())
                .then(|| LLVMMetadataAsValue(LLVMGetModuleContext(self.as_mut_ptr()), flag))?;
            (!LLVMIsAValueAsMetadata(flag).is_null())
                .then(|| Value::from_c(LLVMGetOperand(flag, 0)))?
                .unsigned()
        }
    }

    fn remove_named_metadata(&self, name: &str) {
        // SAFETY: LLVM reads that many bytes, and only a node that exists is erased.
        unsafe {
            let node = LLVMGetNamedMetadata(self.as_mut_ptr(), name.as_ptr().cast(), name.len());
            if !node.is_null() {
                llspec_erase_named_metadata(node);
            }
        }
    }

    fn module_assembly(&self) -> String {
        let mut length = 0;
        // SAFETY: LLVM returns the text and its length.
        unsafe { super::bind::text(LLVMGetModuleInlineAsm(self.as_mut_ptr(), &mut length), length) }
    }

    fn bitcode(&self) -> Vec<u8> {
        // SAFETY: LLVM allocates the buffer for its caller.
        unsafe { contents(llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer(self.as_mut_ptr())) }
    }

    fn text(&self) -> String {
        // SAFETY: LLVM allocates the string for its caller.
        unsafe { message(LLVMPrintModuleToString(self.as_mut_ptr())) }
    }

    fn from_bitcode(context: &'c Context, bitcode: &[u8]) -> Self {
        let mut module = ptr::null_mut();
        // SAFETY: the buffer borrows the bytes, and the module is whole before it goes.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRange(
                bitcode.as_ptr().cast(),
                bitcode.len(),
                c"".as_ptr(),
                0,
            );
            let failed = llvm_sys::bit_reader::LLVMParseBitcodeInContext2(context.raw(), buffer, &mut module);
            LLVMDisposeMemoryBuffer(buffer);
            assert!(failed == 0, "LLVM reads its own bitcode");
            Module::new(module)
        }
    }
}

/// Takes over a string from LLVM.
///
/// # Safety
/// LLVM allocated it as a message, and nothing else frees it.
pub(super) unsafe fn message(message: *mut c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into();
        LLVMDisposeMessage(message);
        text
    }
}

/// Takes over a buffer from LLVM.
///
/// # Safety
/// It is alive, and nothing else frees it.
pub(super) unsafe fn contents(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    // SAFETY: the caller's promise.
    unsafe {
        let bytes =
            std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer)).to_vec();
        LLVMDisposeMemoryBuffer(buffer);
        bytes
    }
}
