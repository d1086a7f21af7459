//! Chooses how much of the input the variants see.

use super::{anchor, labels};
use crate::job::Job;
use crate::llvm::{ModuleExt, Place, Value};
use crate::marks;
use crate::options::Mark;
use crate::plan::{Callee, IndexValue, Plan, Role};
use indexmap::IndexSet;
use inkwell::module::{Linkage, Module};
use std::collections::{HashSet, VecDeque};

/// An unmarked callee of up to this many instructions comes along, so that the optimizer may inline it.
const SIZE: f64 = 1500.0;
/// What is left of that size one call further down, unless the function asks to be inlined.
const DECAY: f64 = 0.85;
/// All such callees together get this many instructions.
const BUDGET: usize = 20_000;
/// They get this many more for each instruction that is cloned.
const BUDGET_FOR_EACH: usize = 20;

pub struct Imports<'c> {
    /// Each global that a variant may name.
    pub named: IndexSet<Value<'c>>,
    /// Those whose definitions it sees.
    pub defined: HashSet<Value<'c>>,
    /// Those of which it has its own copy, since no program can tell.
    pub copied: HashSet<Value<'c>>,
}

impl<'c> Imports<'c> {
    pub fn of(job: &Job, module: &Module<'c>, plan: &Plan) -> Self {
        let (mut templates, mut named, mut left) = (IndexSet::new(), IndexSet::new(), HashSet::new());
        for instance in plan.variants.iter().flat_map(|variant| &variant.instances) {
            let function = module.named(&instance.function);
            match &instance.role {
                Role::Overridden(symbol) => named.extend(function.into_iter().chain(module.named(symbol))),
                _ => templates.extend(function),
            }
            for value in instance.values.iter().flatten() {
                if let IndexValue::Function(symbol) = value {
                    named.extend(module.named(symbol));
                }
            }
            left.extend(
                instance.calls.iter().filter(|c| matches!(c.callee, Callee::Left(_))).map(|c| &c.function),
            );
        }
        let entries: HashSet<String> = plan.entries.iter().map(|entry| entry.symbol.clone()).collect();
        let wants_inlining = |f: Value| {
            marks::mark(f) == Some(Mark::Inline)
                || ["alwaysinline", "inlinehint"].iter().any(|a| f.has(Place::Function, a))
        };
        // The base needs no symbol for a function whose calls will all be gone.
        let should_copy = |f: Value<'c>| {
            let is_replaced =
                (templates.contains(&f) || marks::mark(f).is_some()) && !left.contains(&f.name());
            (f.is_local() || f.linkage() == Linkage::LinkOnceODR)
                && (is_replaced || wants_inlining(f))
                && !entries.contains(&f.name())
                && !f.is_address_taken()
        };

        let mut budget =
            BUDGET + BUDGET_FOR_EACH * templates.iter().map(|f| f.instructions().len()).sum::<usize>();
        let mut imports = Self { named: IndexSet::new(), defined: HashSet::new(), copied: HashSet::new() };
        let mut pending: VecDeque<_> = templates.iter().chain(&named).map(|&global| (global, SIZE)).collect();
        while let Some((global, allowed)) = pending.pop_front() {
            if !imports.named.insert(global) || global.is_declaration() {
                continue;
            }
            let is_visible =
                !(global.is_replaceable() || global.is_function() && anchor::is_anchored(global));
            let (define, copy) = if global.is_function() {
                let size = global.instructions().len();
                let is_small = size as f64 <= allowed && size <= budget && may_be_inlined(job, global);
                let is_needed = job.evaluates
                    || marks::mark(global).is_some()
                    || global.has(Place::Function, "alwaysinline");
                budget -= if is_small { size } else { 0 };
                let define = templates.contains(&global)
                    || is_visible && (is_small || is_needed) && !labels::are_taken(global);
                (define, define && should_copy(global))
            } else if !global.is_variable() {
                (false, false)
            } else if global.section() == "llvm.metadata" {
                // The strings of other tools' annotations are in no object.
                (true, true)
            } else if let Some(owner) = labels::owner(global) {
                (templates.contains(&owner), templates.contains(&owner))
            } else {
                (is_visible && global.is_read_only() && !global.is_externally_initialized(), false)
            };
            imports.copied.extend(copy.then_some(global));
            if define {
                imports.defined.insert(global);
                let is_free = !global.is_function() || templates.contains(&global) || wants_inlining(global);
                let allowed = if is_free { allowed } else { allowed * DECAY };
                pending.extend(global.references().into_iter().map(|reference| (reference, allowed)));
            }
        }
        imports
    }
}

fn may_be_inlined(job: &Job, function: Value) -> bool {
    let has = |name| function.has(Place::Function, name);
    !has("cold") && !has("naked") && (!has("noinline") || job.unoptimized && has("optnone"))
}
