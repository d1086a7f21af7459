//! Decides every instance before any IR changes.

mod data;
mod entries;
mod gain;
mod limits;
pub(crate) mod pointers;
pub(crate) mod probe;
mod reach;
mod symbols;
mod targets;
mod walk;
mod warm;

pub use data::*;

use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{ModuleExt, Value};
use crate::marks;
use crate::options::Mark;
use indexmap::{IndexMap, IndexSet};
use inkwell::module::Linkage;
use inkwell::module::Module;
use itertools::Itertools;

/// Plans every variant. Also returns what the user should know.
pub(crate) fn make(job: &Job, module: &Module) -> Result<(Plan, Vec<Diagnostic>)> {
    let variants = job.platform.variants(&job.baseline, job.options)?;
    let marked = module.functions().into_iter().filter(|&f| marks::mark(f).is_some()).collect_vec();
    let mut warnings = entries::check_marks(job, module, &marked)?;
    let reach = reach::Reach::below(job, module, &marked);
    let mut entries = entries::find(job, module, &marked, &reach, &variants)?;
    let mut walker = walk::Walker::new(job, module, reach, &variants)?;
    let variants = variants.into_iter().map(|variant| walker.walk(variant, &mut entries)).try_collect()?;
    let mut plan = Plan {
        name: job.options.name.clone(),
        triple: job.platform.triple.clone(),
        baseline: job.baseline.clone(),
        functions: IndexMap::new(),
        entries,
        variants,
    };
    plan.functions = functions(module, &plan, &marked);
    limits::check_inlined_size(module, &plan)?;
    warnings.extend(walker.warnings);
    Ok((plan, warnings))
}

fn functions<'c>(module: &Module<'c>, plan: &Plan, marked: &[Value<'c>]) -> IndexMap<String, Function> {
    let instances = plan.variants.iter().flat_map(|variant| &variant.instances);
    let names =
        instances.flat_map(|i| [&i.function].into_iter().chain(i.calls.iter().map(|call| &call.function)));
    let met = names.unique().filter_map(|name| module.named(name));
    let describe = |function: Value| Function {
        mark: marks::mark(function),
        indexes: marks::indexes(function),
        exported: is_exported(function),
        defined: !function.is_declaration(),
        replaceable: is_replaceable(module, function),
        location: marks::location(function),
        kept_below: if marks::mark(function).is_some() { kept_below(function) } else { Vec::new() },
    };
    met.chain(marked.iter().copied()).unique().map(|function| (function.name(), describe(function))).collect()
}

fn kept_below(function: Value) -> Vec<String> {
    let (mut kept, mut through) = (IndexSet::new(), IndexSet::from([function]));
    let mut next = 0;
    while let Some(&caller) = through.get_index(next) {
        for callee in caller.calls().into_iter().filter_map(Value::called_function) {
            if is_kept(callee) {
                kept.insert(callee.name());
            } else if marks::mark(callee) == Some(Mark::Inline) {
                through.insert(callee);
            }
        }
        next += 1;
    }
    kept.into_iter().collect()
}

fn is_replaceable(module: &Module, function: Value) -> bool {
    function.is_replaceable() || !function.is_dso_local() && module.flag("SemanticInterposition") == Some(1)
}

fn is_kept(function: Value) -> bool {
    matches!(marks::mark(function), Some(Mark::Specialize | Mark::Multiversion))
}

/// Whether other objects may count on this one for the function. Each has its own copy of an inline function.
fn is_exported(function: Value) -> bool {
    !function.is_declaration()
        && matches!(function.linkage(), Linkage::External | Linkage::WeakAny | Linkage::WeakODR)
}
