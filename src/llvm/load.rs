//! Parsing and linking, with LLVM's messages returned instead of printed.

use super::module::message as take;
use inkwell::context::AsContextRef;
use inkwell::module::Module;
use llvm_sys::LLVMDiagnosticSeverity::LLVMDSError;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

/// Parses text or bitcode. An error in text starts with `:LINE:COLUMN: error: `.
pub fn parse<'ctx>(context: impl AsContextRef<'ctx>, bytes: &[u8]) -> Result<Module<'ctx>, String> {
    let (mut module, mut message) = (null_mut(), null_mut());
    // SAFETY: the buffer is a terminated copy that outlives the parse, which reads the whole module.
    // Exactly one of `module` and `message` is set, and we own it.
    unsafe {
        let buffer =
            LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), c"IR".as_ptr());
        let failed = llvm_sys::ir_reader::LLVMParseIRInContext2(
            context.as_ctx_ref(),
            buffer,
            &mut module,
            &mut message,
        );
        LLVMDisposeMemoryBuffer(buffer);
        if failed == 0 { Ok(Module::new(module)) } else { Err(take(message).replacen("IR", "", 1)) }
    }
}

/// Links `other` into `module`. inkwell's own method leaves a dangling handler in the context.
pub fn link<'ctx>(module: &Module<'ctx>, other: Module<'ctx>) -> Result<(), String> {
    extern "C" fn keep(info: LLVMDiagnosticInfoRef, errors: *mut c_void) {
        // SAFETY: LLVM passes a live diagnostic, and the pointer that `link` gave it.
        unsafe {
            if LLVMGetDiagInfoSeverity(info) == LLVMDSError {
                (*errors.cast::<Vec<String>>()).push(take(LLVMGetDiagInfoDescription(info)));
            }
        }
    }
    let mut errors: Vec<String> = Vec::new();
    let context = module.get_context().raw();
    // SAFETY: the linker destroys `other`, and the old handler is back before `errors` goes away.
    let failed = unsafe {
        let old = (LLVMContextGetDiagnosticHandler(context), LLVMContextGetDiagnosticContext(context));
        LLVMContextSetDiagnosticHandler(context, Some(keep), (&raw mut errors).cast());
        let failed =
            llvm_sys::linker::LLVMLinkModules2(module.as_mut_ptr(), ManuallyDrop::new(other).as_mut_ptr());
        LLVMContextSetDiagnosticHandler(context, old.0, old.1);
        failed
    };
    if failed == 0 { Ok(()) } else { Err(errors.join("\n")) }
}
