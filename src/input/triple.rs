//! The platform that an input was compiled for.

use crate::diagnostic::{Diagnostic, Result};
use inkwell::module::Module;
use inkwell::targets::{Target, TargetMachine, TargetMachineOptions, TargetTriple};

/// The module's triple, normalized. IR that names none is for this machine's platform.
pub fn of(module: &Module) -> String {
    let triple = module.get_triple();
    let triple = if triple.as_str().is_empty() { TargetMachine::get_default_triple() } else { triple };
    TargetMachine::normalize_triple(&triple).as_str().to_string_lossy().into_owned()
}

/// Whether objects for the two triples link together. The vendor and the versions don't matter.
pub fn compatible(a: &str, b: &str) -> bool {
    let essence = |triple: &str| -> Vec<String> {
        let triple = triple.replace("arm64", "aarch64").replace("macosx", "darwin");
        let mut parts = triple.split('-');
        let architecture = parts.next();
        let system =
            parts.skip(1).map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'));
        architecture.into_iter().chain(system).map(String::from).collect()
    };
    essence(a) == essence(b)
}

/// The data layout that LLVM uses for a triple.
pub fn layout(triple: &str) -> Result<String> {
    crate::llvm::subtarget::initialize();
    let llvm_triple = TargetTriple::create(triple);
    let machine = Target::from_triple(&llvm_triple)
        .ok()
        .and_then(|target| {
            target.create_target_machine_from_options(&llvm_triple, TargetMachineOptions::new())
        })
        .ok_or_else(|| {
            Diagnostic::new(format!("the target `{triple}` is not supported"))
                .help("compile for x86-64 or AArch64")
                .refused()
        })?;
    Ok(machine.get_target_data().get_data_layout().as_str().to_string_lossy().into_owned())
}
