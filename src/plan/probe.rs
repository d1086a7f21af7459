//! Learns which calls a function makes once its indexes are fixed, by folding a scratch clone.

use super::{Index, IndexValue, is_kept};
use crate::diagnostic::Result;
use crate::job::{Job, allow_optimization};
use crate::llvm::{Machine, ModuleExt, Place, Type, Value};
use crate::marks;
use crate::target::Variant;
use inkwell::module::Module;
use itertools::Itertools;
use std::collections::BTreeMap;

const SITE: &str = "llspec.site";
/// A function that computes an index, such as `std::min`, has at most this many instructions.
const HELPER_SIZE: usize = 100;
/// Such functions call each other at most this deep.
const HELPER_DEPTH: usize = 6;
/// At most this many calls to them are inlined at each depth.
const HELPERS: usize = 500;

/// A call that may run.
#[derive(Clone, PartialEq)]
pub struct Site<'c> {
    /// Its position among the function's [`calls`].
    pub position: usize,
    /// The call, in the function as it is.
    pub call: Value<'c>,
    /// A function, or the pointer of an indirect call.
    pub callee: Value<'c>,
    /// What it passes for each of the callee's indexes.
    pub values: Vec<Option<IndexValue>>,
}

impl IndexValue {
    /// Narrow integers are unsigned, so that an `i8` counts up to 255 lanes.
    pub(crate) fn of(constant: Value) -> Option<Self> {
        match constant.unsigned() {
            Some(number) if constant.ty().width() < 32 => Some(Self::Integer(number as i64)),
            Some(_) => constant.signed().map(Self::Integer),
            None => (constant.is_function() && !constant.name().is_empty())
                .then(|| Self::Function(constant.name())),
        }
    }

    pub(crate) fn constant<'c>(&self, module: &Module<'c>, ty: Type<'c>) -> Value<'c> {
        match self {
            Self::Integer(number) => ty.constant(*number),
            Self::Function(symbol) => module.named(symbol).expect("a function of the module"),
        }
    }
}

/// The value of each parameter that an instance fixes.
pub(crate) fn arguments<'c>(
    module: &Module<'c>,
    function: Value<'c>,
    indexes: &[Index],
    values: &[Option<IndexValue>],
) -> Vec<Option<Value<'c>>> {
    let types = function.value_type().parameters();
    let mut arguments = vec![None; types.len()];
    for (index, value) in indexes.iter().zip(values) {
        arguments[index.position] = value.as_ref().map(|value| value.constant(module, types[index.position]));
    }
    arguments
}

/// The calls that [`Site::position`] counts. Passes add and remove intrinsics, so those are left out.
pub(crate) fn calls(function: Value) -> Vec<Value> {
    let mut calls = function.calls();
    calls.retain(|call| !call.callee().is_intrinsic());
    calls
}

pub fn sites<'c>(
    job: &Job,
    machine: &Machine,
    module: &Module<'c>,
    variant: &Variant,
    function: Value<'c>,
    values: &[Option<IndexValue>],
) -> Result<Vec<Site<'c>>> {
    let calls = calls(function);
    let plain =
        calls.iter().enumerate().filter_map(|(position, &call)| site(&calls, position, call)).collect_vec();
    let may_change = |site: &Site| {
        site.values.contains(&None)
            || job.evaluates && site.callee.is_function() && job.is_evaluated(site.callee)
    };
    if plain.is_empty() || values.iter().all(Option::is_none) && !plain.iter().any(may_change) {
        return Ok(plain);
    }

    let clone = function.clone_function(&arguments(module, function, &marks::indexes(function), values));
    allow_optimization(clone);
    for (position, call) in self::calls(clone).into_iter().enumerate() {
        call.set(Place::Function, SITE, &position.to_string());
    }
    let found =
        settle(clone, &calls, &|| job.fold(machine, module, clone, Some(variant)), &|f| job.is_evaluated(f));
    clone.delete_body();
    clone.erase_global();
    found
}

/// Folds the scratch clone. While an index is unknown, inlines the helpers that may compute it.
fn settle<'c>(
    clone: Value<'c>,
    calls: &[Value<'c>],
    fold: &dyn Fn() -> Result<()>,
    is_evaluated: &dyn Fn(Value) -> bool,
) -> Result<Vec<Site<'c>>> {
    let is_helper = |function: Value| {
        function.is_defined_function()
            && !(is_kept(function) || function.is_replaceable() || is_evaluated(function))
            && !function.has(Place::Function, "noduplicate")
            && function.instructions().len() <= HELPER_SIZE
    };
    let mut inlined = BTreeMap::new();
    fold()?;
    let mut found = remaining(clone, calls);
    for _ in 0..HELPER_DEPTH {
        let mut helpers = self::calls(clone);
        helpers.retain(|call| call.is_used() && call.called_function().is_some_and(is_helper));
        if !(1..=HELPERS).contains(&helpers.len()) || found.values().all(|site| !site.values.contains(&None))
        {
            break;
        }
        for call in helpers {
            // The real clone still has the call.
            inlined.extend(position(call).and_then(|position| found.remove_entry(&position)));
            call.inline();
        }
        fold()?;
        found = remaining(clone, calls);
    }
    inlined.extend(found);
    Ok(inlined.into_values().collect())
}

fn position(call: Value) -> Option<usize> {
    call.attribute(Place::Function, SITE)?.parse().ok()
}

fn remaining<'c>(clone: Value<'c>, calls: &[Value<'c>]) -> BTreeMap<usize, Site<'c>> {
    // Folding may copy a call. The copies must agree, since the real clone has only the one to rewrite.
    let mut found: BTreeMap<usize, Option<Site>> = BTreeMap::new();
    for (position, call) in clone.calls().into_iter().filter_map(|call| Some((position(call)?, call))) {
        let this = site(calls, position, call);
        let known = found.entry(position).or_insert(this.clone());
        if *known != this {
            *known = site(calls, position, calls[position]);
        }
    }
    found.into_iter().filter_map(|(position, site)| Some((position, site?))).collect()
}

/// What `call` tells of the one at this position, of which it is a copy.
fn site<'c>(calls: &[Value<'c>], position: usize, call: Value<'c>) -> Option<Site<'c>> {
    let mut site =
        Site { position, call: calls[position], callee: calls[position].callee(), values: Vec::new() };
    match call.called_function() {
        Some(callee) if callee.value_type() == call.called_type() => {
            let value = |index: &Index| IndexValue::of(call.operand(index.position));
            (site.callee, site.values) = (callee, marks::indexes(callee).iter().map(value).collect());
        }
        _ if site.callee.is_constant() || site.callee.is_inline_asm() => return None,
        _ => {}
    }
    Some(site)
}
