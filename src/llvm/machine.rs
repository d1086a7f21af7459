//! LLVM's optimizer and code generator for one target.

use super::bind::FromC;
use super::module::{contents, message};
use super::shim::llspec_set_object_options;
use super::{Place, Value};
use crate::diagnostic::{Diagnostic, Result};
use inkwell::OptimizationLevel;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, FileType, RelocMode, Target, TargetMachine, TargetTriple};
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::prelude::{LLVMDiagnosticInfoRef, LLVMModuleRef, LLVMValueRef};
use llvm_sys::target_machine::{
    LLVMCodeGenFileType, LLVMTargetMachineEmitToMemoryBuffer, LLVMTargetMachineRef,
};
use llvm_sys::transforms::pass_builder::{LLVMRunPasses, LLVMRunPassesOnFunction};
use std::ffi::{CStr, CString, c_void};
use std::ptr;

/// The attribute that keeps LLVM's SLP vectorizer out of a function.
pub const UNPACKED: &str = "no-slp";

pub struct Machine {
    machine: TargetMachine,
    options: PassBuilderOptions,
}

impl Machine {
    /// `cpu` and `features` are for functions that name none of their own.
    pub fn new(triple: &str, cpu: &str, features: &str, model: CodeModel) -> Result<Self> {
        let triple = TargetTriple::create(triple);
        let target =
            Target::from_triple(&triple).map_err(|error| Diagnostic::new(error.to_string()).refused())?;
        // Position-independent code links into anything, and costs nothing for `dso_local` symbols.
        let machine = target
            .create_target_machine(
                &triple,
                cpu,
                features,
                OptimizationLevel::Aggressive,
                RelocMode::PIC,
                model,
            )
            .ok_or_else(|| Diagnostic::new(format!("LLVM cannot generate code for {triple}")).refused())?;
        // SAFETY: the machine is alive.
        unsafe { llspec_set_object_options(machine.as_mut_ptr()) };
        Ok(Self { machine, options: PassBuilderOptions::create() })
    }

    /// Runs a pipeline, written as for `opt -passes`.
    pub fn run(&self, module: &Module, passes: &str) {
        let passes = CString::new(passes).expect("a pipeline");
        // SAFETY: all are alive.
        unsafe {
            check(LLVMRunPasses(
                module.as_mut_ptr(),
                passes.as_ptr(),
                self.machine.as_mut_ptr(),
                self.options.as_mut_ptr(),
            ))
        }
    }

    /// Runs `-O3`, or else `-O2`. It packs no scalars in functions marked [`UNPACKED`].
    pub fn optimize(&self, module: &Module, is_o3: bool) {
        unsafe extern "C" {
            fn llspec_optimize(
                module: LLVMModuleRef,
                machine: LLVMTargetMachineRef,
                is_o3: bool,
                skips: Skips,
            );
        }
        type Skips = extern "C" fn(*const u8, usize, LLVMValueRef) -> bool;
        extern "C" fn skips(pass: *const u8, length: usize, function: LLVMValueRef) -> bool {
            // SAFETY: LLVM passes the name of a pass, and its length.
            let (pass, function) =
                (unsafe { std::slice::from_raw_parts(pass, length) }, Value::from_c(function));
            pass == b"SLPVectorizerPass" && function.has(Place::Function, UNPACKED)
        }
        // SAFETY: both are alive.
        unsafe { llspec_optimize(module.as_mut_ptr(), self.machine.as_mut_ptr(), is_o3, skips) }
    }

    /// Runs a pipeline of function passes on one function.
    pub fn run_on(&self, function: Value, passes: &str) {
        assert!(function.is_defined_function());
        let passes = CString::new(passes).expect("a pipeline");
        // SAFETY: all are alive, and the function has a body.
        unsafe {
            check(LLVMRunPassesOnFunction(
                function.0,
                passes.as_ptr(),
                self.machine.as_mut_ptr(),
                self.options.as_mut_ptr(),
            ))
        }
    }

    /// Generates code. This changes the module, so each module can be emitted once.
    pub fn emit(&self, module: &Module, kind: FileType) -> Result<Vec<u8>> {
        extern "C" fn record(info: LLVMDiagnosticInfoRef, errors: *mut c_void) {
            // SAFETY: this is the list below, and LLVM allocates the description for its caller.
            unsafe {
                if LLVMGetDiagInfoSeverity(info) == llvm_sys::LLVMDiagnosticSeverity::LLVMDSError {
                    (*errors.cast::<Vec<String>>()).push(message(LLVMGetDiagInfoDescription(info)));
                }
            }
        }
        let kind = match kind {
            FileType::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
            FileType::Object => LLVMCodeGenFileType::LLVMObjectFile,
        };
        let (mut errors, mut failure, mut buffer) = (Vec::<String>::new(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: the handler is removed before the list goes, and LLVM fills the buffer or the failure.
        let bytes = unsafe {
            let (machine, module) = (self.machine.as_mut_ptr(), module.as_mut_ptr());
            // With no handler an error ends the process, and with one LLVM still reports success.
            LLVMContextSetDiagnosticHandler(
                LLVMGetModuleContext(module),
                Some(record),
                (&raw mut errors).cast(),
            );
            let failed =
                LLVMTargetMachineEmitToMemoryBuffer(machine, module, kind, &mut failure, &mut buffer) != 0;
            LLVMContextSetDiagnosticHandler(LLVMGetModuleContext(module), None, ptr::null_mut());
            errors.extend(failed.then(|| message(failure)));
            contents(buffer)
        };
        match errors.first() {
            Some(error) => {
                Err(Diagnostic::new(format!("cannot generate code: {}", error.trim_end())).refused())
            }
            None => Ok(bytes),
        }
    }
}

/// The pipelines are llspec's own, so one that does not parse is a bug.
unsafe fn check(error: LLVMErrorRef) {
    if !error.is_null() {
        // SAFETY: the error is consumed once, and its message freed once.
        unsafe {
            let message = LLVMGetErrorMessage(error);
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            LLVMDisposeErrorMessage(message);
            panic!("{text}");
        }
    }
}
