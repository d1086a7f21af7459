//! Bitcode that is read a function at a time, and written for ThinLTO.

use super::Value;
use super::module::{contents, message};
use inkwell::context::Context;
use inkwell::module::Module;
use llvm_sys::prelude::*;
use std::ffi::c_char;

unsafe extern "C" {
    fn llspec_open_bitcode(
        context: LLVMContextRef,
        bytes: *const u8,
        length: usize,
        opened: *mut LLVMModuleRef,
    ) -> *mut c_char;
    fn llspec_read_body(global: LLVMValueRef) -> *mut c_char;
    fn llspec_read_all(module: LLVMModuleRef) -> *mut c_char;
    fn llspec_thin_bitcode(module: LLVMModuleRef) -> LLVMMemoryBufferRef;
}

/// Reads the symbols and the variables. A function has no blocks until its body is read.
pub fn open<'c>(context: &'c Context, bytes: &[u8]) -> Result<Module<'c>, String> {
    let mut module = std::ptr::null_mut();
    // SAFETY: LLVM copies the bytes, and without an error it sets a module that we own.
    unsafe {
        check(llspec_open_bitcode(context.raw(), bytes.as_ptr(), bytes.len(), &mut module))?;
        Ok(Module::new(module))
    }
}

/// Reads one body, unless it has been read.
pub fn read_body(global: Value) -> Result<(), String> {
    assert!(global.is_global());
    // SAFETY: it is a global.
    unsafe { check(llspec_read_body(global.0)) }
}

/// Reads all that is left.
pub fn read_all(module: &Module) -> Result<(), String> {
    // SAFETY: the module is alive.
    unsafe { check(llspec_read_all(module.as_mut_ptr())) }
}

/// Bitcode with a summary and a hash. The module's target must have been initialized.
pub fn thin_bitcode(module: &Module) -> Result<Vec<u8>, String> {
    read_all(module)?;
    // SAFETY: the module is whole, and LLVM allocates the buffer for its caller.
    Ok(unsafe { contents(llspec_thin_bitcode(module.as_mut_ptr())) })
}

/// # Safety
/// `error` is null, or a message that the caller owns.
unsafe fn check(error: *mut c_char) -> Result<(), String> {
    // SAFETY: the caller's promise.
    if error.is_null() { Ok(()) } else { Err(unsafe { message(error) }) }
}
