//! Cuts out what the variants need, and lets them link to the rest.
//!
//! Each variable, and each function whose address matters, stays defined once, in the base.

use super::imports::Imports;
use crate::input::assembly;
use crate::job::Job;
use crate::llvm::{ModuleExt, Value};
use crate::plan::Plan;
use inkwell::module::{Linkage, Module};
use inkwell::{DLLStorageClass, GlobalVisibility};
use std::collections::HashSet;

pub struct Shared {
    /// The module that each variant starts from.
    pub bitcode: Vec<u8>,
    /// Ends each name that the parts share and the input does not export.
    pub suffix: String,
    /// What the variants name and the base defines, and whether the input keeps it local.
    borrowed: Vec<(String, bool)>,
}

impl Shared {
    pub fn new(job: &Job, module: &Module, plan: &Plan) -> Self {
        let imports = Imports::of(job, module, plan);
        let slice = module.slice(&imports.defined);
        slice.set_inline_assembly(&assembly::symbol_versions(module));
        let mut borrowed = Vec::new();
        for &global in &imports.named {
            let view = slice.named(&global.name()).expect("the slice has every global");
            if view.is_global_object() {
                view.share_comdat(None);
            }
            if global.linkage() == Linkage::AvailableExternally {
                continue;
            }
            if global.is_declaration() {
                view.set_linkage(global.linkage());
                continue;
            }
            view.set_dll_storage(DLLStorageClass::Default);
            if imports.copied.contains(&global) {
                make_local(view);
                continue;
            }
            if !view.is_declaration() {
                view.set_linkage(Linkage::AvailableExternally);
            }
            if global.is_local() {
                view.set_visibility(GlobalVisibility::Hidden);
            }
            borrowed.push((global.name(), global.is_local()));
        }
        let named: HashSet<String> = imports.named.iter().map(|global| global.name()).collect();
        let unused =
            slice.globals().into_iter().filter(|global| !global.is_used() && !named.contains(&global.name()));
        unused.for_each(Value::erase_global);
        Self { bitcode: slice.bitcode(), suffix: suffix(module, &plan.name), borrowed }
    }

    /// Gives a variant's references to the input's local symbols the names that the base exposes.
    pub fn refer(&self, variant: &Module) {
        let locals = self.borrowed.iter().filter(|(_, is_local)| *is_local);
        for global in locals.filter_map(|(name, _)| variant.named(name)) {
            global.set_name(&(global.name() + &self.suffix));
        }
    }

    /// Makes sure that the base defines what the variants borrow.
    pub fn expose(&self, base: &Module) {
        let lists = ["llvm.used", "llvm.compiler.used"].into_iter().filter_map(|name| base.named(name));
        let pinned: HashSet<Value> = lists.flat_map(Value::references).collect();
        for global in self.borrowed.iter().filter_map(|(name, _)| base.named(name)) {
            match global.linkage() {
                // The base itself may no longer use it.
                Linkage::LinkOnceODR => global.set_linkage(Linkage::WeakODR),
                Linkage::LinkOnceAny => global.set_linkage(Linkage::WeakAny),
                Linkage::Internal | Linkage::Private => {
                    // The linker may drop a COMDAT for another object's, which lacks this name.
                    if global.is_global_object() {
                        global.share_comdat(None);
                    }
                    let name = global.name() + &self.suffix;
                    // Assembly may know a `used` symbol by its name.
                    if pinned.contains(&global) {
                        make_hidden(base.new_alias(&name, global));
                    } else {
                        global.set_name(&name);
                        make_hidden(global);
                    }
                }
                _ => {}
            }
        }
    }
}

pub fn make_local(global: Value) {
    global.set_visibility(GlobalVisibility::Default);
    global.set_dll_storage(DLLStorageClass::Default);
    global.set_linkage(Linkage::Internal);
}

/// Lets the other parts name a symbol, and nothing outside the final binary.
pub fn make_hidden(global: Value) {
    global.set_linkage(Linkage::External);
    global.set_visibility(GlobalVisibility::Hidden);
}

/// Two modules that can be linked together differ in their source file or in what they define.
fn suffix(module: &Module, name: &str) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(name.as_bytes()).update(module.get_source_file_name().to_bytes_with_nul());
    for global in module.globals().into_iter().filter(|global| !global.is_declaration()) {
        hasher.update(global.name().as_bytes()).update(&[0]);
    }
    format!(".llspec.{}", &hasher.finalize().to_hex()[..12])
}
