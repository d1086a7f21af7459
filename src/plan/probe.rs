//! Learns which calls a function makes once its indexes are fixed, by folding a scratch clone.

use super::{Index, IndexValue};
use crate::diagnostic::Result;
use crate::job::{Job, allow_optimization};
use crate::llvm::{Machine, ModuleExt, Place, Type, Value};
use crate::marks;
use crate::target::Variant;
use inkwell::module::Module;
use std::collections::BTreeMap;

const SITE: &str = "llspec.site";

/// A call that may run.
#[derive(Clone, PartialEq)]
pub struct Site<'c> {
    /// Its position among the function's calls.
    pub position: usize,
    /// The call, in the function as it is.
    pub call: Value<'c>,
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

pub fn sites<'c>(
    job: &Job,
    machine: &Machine,
    module: &Module<'c>,
    variant: &Variant,
    function: Value<'c>,
    values: &[Option<IndexValue>],
) -> Result<Vec<Site<'c>>> {
    let calls = function.calls();
    let site = |position: usize, call: Value<'c>| {
        let callee =
            call.called_function().filter(|f| !f.is_intrinsic() && f.value_type() == call.called_type())?;
        let values =
            marks::indexes(callee).iter().map(|index| IndexValue::of(call.operand(index.position))).collect();
        Some(Site { position, call: calls[position], callee, values })
    };
    let plain: Vec<Site> =
        calls.iter().enumerate().filter_map(|(position, &call)| site(position, call)).collect();
    let may_change =
        values.iter().any(Option::is_some) || plain.iter().any(|site| site.values.contains(&None));
    let calls_only_intrinsics = calls.iter().all(|call| call.intrinsic().is_some());
    if calls_only_intrinsics || !(may_change || job.evaluates) {
        return Ok(plain);
    }

    let clone = function.clone_function(&arguments(module, function, &marks::indexes(function), values));
    allow_optimization(clone);
    for (position, call) in
        clone.calls().into_iter().enumerate().filter(|(_, call)| call.intrinsic().is_none())
    {
        call.set(Place::Function, SITE, &position.to_string());
    }
    let folded = job.fold(machine, module, clone, Some(variant));
    // Folding may copy a call. The copies must agree, since the real clone has only the one to rewrite.
    let mut found: BTreeMap<usize, Option<Site>> = BTreeMap::new();
    for call in clone.calls() {
        if let Some(position) = call.attribute(Place::Function, SITE).and_then(|text| text.parse().ok()) {
            let this = site(position, call);
            let known = found.entry(position).or_insert(this.clone());
            if *known != this {
                *known = site(position, calls[position]);
            }
        }
    }
    clone.delete_body();
    clone.erase_global();
    folded.map(|()| found.into_values().flatten().collect())
}
