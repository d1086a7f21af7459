//! Keeps apart the local names of several inputs, where the linker's renaming would not.

use super::assembly::Assembly;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Value};
use crate::marks;
use inkwell::module::Module;

pub fn separate(modules: &[Module]) -> Result<()> {
    if modules.len() < 2 {
        return Ok(());
    }
    let files: Vec<_> = modules.iter().map(|module| Assembly::parse(&module.module_assembly())).collect();
    for (number, module) in modules.iter().enumerate() {
        let is_elsewhere = |name: &str| {
            let has = |other: usize| modules[other].named(name).is_some() || files[other].keeps_private(name);
            (0..modules.len()).any(|other| other != number && has(other))
        };
        // A file's own `f_dispatch` for a static `f` is as local as `f` is.
        for function in module.functions().into_iter().filter(|&f| f.is_local() && marks::mark(f).is_some()) {
            let (name, dispatcher) = (function.name(), format!("{}_dispatch", function.name()));
            let declared = module.named(&dispatcher).filter(|declared| declared.is_declaration());
            if let Some(declared) = declared.filter(|_| is_elsewhere(&name) || is_elsewhere(&dispatcher)) {
                function.set_name(&format!("{name}.file{number}"));
                declared.set_name(&format!("{}_dispatch", function.name()));
            }
        }
        let inline = Assembly::within(&module.functions());
        let named = inline.locals(module).chain(files[number].locals(module)).map(Value::name);
        let defined = files[number].labels().filter(|label| files[number].keeps_private(label)).cloned();
        if let Some(name) = named.chain(defined).find(|name| is_elsewhere(name)) {
            let input = module.get_name().to_string_lossy();
            return Err(Diagnostic::new(format!(
                "assembly in {input} names the local `{name}`, and another input has a `{name}` too"
            ))
            .help("rename one of the two, or give llspec the inputs one at a time")
            .refused());
        }
    }
    Ok(())
}
