//! Finds where control enters the variants.

use super::reach::Reach;
use super::{Entry, IndexKind, is_exported, is_kept};
use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{ModuleExt, Value};
use crate::marks;
use crate::options::{Mark, Scope};
use crate::target::Variant;
use inkwell::module::{Linkage, Module};
use std::collections::HashSet;

/// Refuses an input with nothing to specialize, and warns of marks that do nothing.
pub fn check_marks(job: &Job, module: &Module, marked: &[Value]) -> Result<Vec<Diagnostic>> {
    let indexed =
        module.functions().into_iter().filter(|&f| marks::mark(f).is_none() && !marks::indexes(f).is_empty());
    let mut warnings = indexed.map(|function| {
        Diagnostic::new("a function with an index has no mark of its own, so it is not cloned")
            .function(&function.name())
            .at(marks::location(function))
            .help("mark it `llspec.specialize` or `llspec.inline`")
    });
    if marked.is_empty() && !job.evaluates && job.options.scope == Scope::Library {
        let nothing = Diagnostic::new("the input has no llspec marks, so there is nothing to specialize")
            .help(
                "mark a function `llspec.specialize` or `llspec.multiversion`, in the source or with --multiversion",
            );
        return Err(warnings.next().unwrap_or(nothing).refused());
    }
    Ok(warnings.collect())
}

/// The entries, as yet without their instances.
pub fn find<'c>(
    job: &Job,
    module: &Module<'c>,
    marked: &[Value<'c>],
    reach: &Reach<'c>,
    variants: &[Variant],
) -> Result<Vec<Entry>> {
    let (mut entries, enclosed) = (Vec::new(), enclosed(marked));
    for &function in marked.iter().filter(|&&function| is_kept(function) && !function.is_declaration()) {
        let (name, indexes) = (function.name(), marks::indexes(function));
        let mut add = |symbol| entries.push(entry(function, symbol));
        let keeps_signature = indexes.iter().all(|index| index.kind != IndexKind::Lanes);
        if keeps_signature && (is_exported(function) || is_entered(function, &enclosed)) {
            add(name.clone());
        }
        let dispatcher = format!("{name}_dispatch");
        match module.named(&dispatcher) {
            Some(declared) if declared.is_function() && declared.is_declaration() => add(dispatcher),
            _ if indexes.is_empty() || !is_exported(function) => {}
            Some(_) => return Err(taken(&dispatcher, function)),
            None => add(dispatcher),
        }
    }
    entries.extend(reach.dispatched.iter().map(|&function| entry(function, function.name())));
    for (name, wanted) in &job.options.prefer {
        let meant = entries.iter().find(|entry| entry.symbol == *name).map_or(name, |entry| &entry.function);
        let functions = marks::name::Names::of(module).within(job.options.scope, meant)?;
        let functions: Vec<String> = functions.into_iter().map(Value::name).collect();
        if job.options.scope == Scope::Library
            && !entries.iter().any(|entry| functions.contains(&entry.function))
        {
            return Err(
                Diagnostic::new(format!("`{name}` is not an entry, so it cannot prefer a variant")).usage()
            );
        }
        let position = variants.iter().position(|variant| &variant.name == wanted).ok_or_else(|| {
            Diagnostic::new(format!("`{name}` prefers `{wanted}`, which is not one of the variants")).usage()
        })?;
        entries
            .iter_mut()
            .filter(|entry| functions.contains(&entry.function))
            .for_each(|entry| entry.prefer = Some(position));
    }
    Ok(entries)
}

fn entry(function: Value, symbol: String) -> Entry {
    Entry { function: function.name(), symbol, instances: Vec::new(), prefer: None }
}

/// The `inline` functions that only `specialize` functions use.
fn enclosed<'c>(marked: &[Value<'c>]) -> HashSet<Value<'c>> {
    let is_private =
        |f: &Value| marks::mark(*f) == Some(Mark::Inline) && f.is_local() && !f.is_address_taken();
    let mut enclosed: HashSet<Value> = marked.iter().copied().filter(is_private).collect();
    let mut pending = Vec::from_iter(enclosed.iter().copied());
    while let Some(function) = pending.pop() {
        let is_inside = |call: &Value| is_kept(call.function()) || enclosed.contains(&call.function());
        if enclosed.contains(&function) && !function.users().iter().all(is_inside) {
            enclosed.remove(&function);
            pending.extend(function.calls().into_iter().filter_map(Value::called_function));
        }
    }
    enclosed
}

/// Whether code that has no clones can call the function.
fn is_entered<'c>(function: Value<'c>, enclosed: &HashSet<Value<'c>>) -> bool {
    let is_outside = |caller: Value<'c>| !is_kept(caller) && !enclosed.contains(&caller);
    function.linkage() != Linkage::AvailableExternally
        && (function.is_address_taken()
            || function.users().into_iter().any(|call| is_outside(call.function())))
}

/// The input has a symbol that llspec must define.
pub fn taken(symbol: &str, function: Value) -> crate::Error {
    Diagnostic::new(format!("the input already defines `{symbol}`, which llspec must define"))
        .function(&function.name())
        .at(marks::location(function))
        .help("rename one of the two")
        .refused()
}
