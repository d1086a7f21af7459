//! Joins the parts into one module, in which what they shared is local again.

use super::share;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, load};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};

/// The linkages of the input that sharing a symbol between parts changes, by name.
pub struct Linkages(Vec<(String, Linkage)>);

impl Linkages {
    pub fn of(input: &Module) -> Self {
        let all = input.globals().into_iter().map(|global| (global.name(), global.linkage()));
        let changes =
            |linkage| matches!(linkage, Linkage::Private | Linkage::LinkOnceAny | Linkage::LinkOnceODR);
        Self(all.filter(|&(_, linkage)| changes(linkage)).collect())
    }
}

/// `parts` is each one's bitcode, with the base last.
pub fn run<'c>(
    context: &'c Context,
    parts: &[&[u8]],
    suffix: &str,
    linkages: &Linkages,
) -> Result<Module<'c>> {
    let (base, variants) = parts.split_last().expect("a base");
    let module = Module::from_bitcode(context, base);
    for variant in variants {
        load::link(&module, Module::from_bitcode(context, variant))
            .map_err(|why| Diagnostic::new(why).bug())?;
    }
    for global in module.globals().into_iter().filter(|global| !global.is_declaration()) {
        if let Some(name) = global.name().strip_suffix(suffix) {
            share::make_local(global);
            if module.named(name).is_none() {
                global.set_name(name);
            }
        }
    }
    for (name, linkage) in &linkages.0 {
        module
            .named(name)
            .filter(|global| !global.is_declaration())
            .inspect(|global| global.set_linkage(*linkage));
    }
    Ok(module)
}
