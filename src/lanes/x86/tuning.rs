//! LLVM tunes x86-64-v3 and v4 for Intel's CPUs of their day. A variant runs on every later CPU, AMD's too.

use crate::llvm::{ModuleExt, Place};
use inkwell::module::Module;

/// This is slow on every CPU since Ivy Bridge.
const NO_SHLD: &str = "-fast-shld-rotate";
/// A loop that LLVM vectorizes with these often ends up slower than it was.
const NO_GATHERS: &str = "+prefer-no-gather,+prefer-no-scatter";

pub fn adjust(module: &Module) {
    for function in module.functions() {
        let is_level =
            function.attribute(Place::Function, "tune-cpu").is_some_and(|cpu| cpu.starts_with("x86-64-v"));
        if let Some(own) = function.attribute(Place::Function, "target-features").filter(|_| is_level) {
            let gathers = function
                .calls()
                .iter()
                .any(|call| call.calls_intrinsic(&["llvm.masked.gather", "llvm.masked.scatter"]));
            let changes = if gathers { NO_SHLD.into() } else { format!("{NO_SHLD},{NO_GATHERS}") };
            function.set(Place::Function, "target-features", &format!("{changes},{own}"));
        }
    }
}
