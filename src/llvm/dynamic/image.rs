//! An object file, linked into this process.

use super::child;
use crate::llvm::bind::text;
use llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::orc2::lljit::*;
use std::ffi::CStr;
use std::ptr::null_mut;

/// Code and constants that only a [`child`] runs.
pub struct Image {
    jit: LLVMOrcLLJITRef,
    /// The contents of the object's table of addresses.
    pub addresses: Vec<u64>,
}

// SAFETY: an LLJIT may be used from any thread, and this one is only disposed of.
unsafe impl Send for Image {}
// SAFETY: no method touches the LLJIT.
unsafe impl Sync for Image {}

impl Image {
    /// Links an object against this process. `table` is its array of addresses, which ends with null.
    pub fn link(object: &[u8], table: &CStr) -> Result<Self, String> {
        let (mut jit, mut start) = (null_mut(), 0);
        // SAFETY: each call is made only if the one before succeeded, and the JIT takes over the buffer.
        unsafe {
            check(LLVMOrcCreateLLJIT(&mut jit, null_mut()))?;
            let mut image = Self { jit, addresses: Vec::new() };
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                object.as_ptr().cast(),
                object.len(),
                table.as_ptr(),
            );
            check(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), buffer))?;
            check(LLVMOrcLLJITLookup(jit, &mut start, table.as_ptr()))?;
            let words = (0..).map(|index| (start as *const u64).add(index).read());
            image.addresses = words.take_while(|&address| address != 0).collect();
            Ok(image)
        }
    }

    /// Calls the `void (ptr, ptr)` at this place in the table.
    pub fn call(&self, index: usize, input: &[u8], output: &mut [u8]) {
        assert!(child::is_inside());
        // SAFETY: the code is the user's and may do anything, but to a process that exists only to run it.
        unsafe {
            let function: extern "C" fn(*const u8, *mut u8) = std::mem::transmute(self.addresses[index]);
            function(input.as_ptr(), output.as_mut_ptr());
        }
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: the JIT is this value's own. Nothing can be done about an error in freeing it.
        let _ = unsafe { check(LLVMOrcDisposeLLJIT(self.jit)) };
    }
}

/// # Safety
/// The error is null, or alive and not yet consumed.
unsafe fn check(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: the caller's promise. The message is a C string, and is freed once.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let copy = text(message, libc::strlen(message));
        LLVMDisposeErrorMessage(message);
        Err(copy)
    }
}
