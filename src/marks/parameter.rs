//! Finds the parameter that an index annotation is about.
//!
//! clang annotates the stack slot into which it has just stored the parameter. The optimizer keeps the slot
//! and the annotation, but usually deletes the store, and inlining copies a callee's into its caller.

use super::clang::{Annotation, uncast};
use super::source::Source;
use super::{mark, misplaced, wrong_type};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Place, Type, Value};
use crate::options::Mark;
use inkwell::module::{Linkage, Module};
use itertools::Itertools;
use std::iter;

/// An annotation on one of the function's own parameters.
struct Site<'a, 'c> {
    annotation: &'a Annotation<'c>,
    slot: Value<'c>,
    position: Option<usize>,
}

pub fn can_be_index(ty: Type) -> bool {
    ty.is_pointer() || ty.is_integer() && ty.width() <= 64
}

/// Whether a parameter is the address of a struct that the source passes or returns by value.
pub fn is_in_memory(function: Value, position: usize) -> bool {
    ["byval", "sret"].iter().any(|name| function.has(Place::Parameter(position), name))
}

/// The position and name of each index, given the annotations in the function's body.
pub fn indexes<'a, 'c>(
    module: &Module<'c>,
    function: Value<'c>,
    annotations: &'a [Annotation<'c>],
    source: &Source,
) -> Result<Vec<(usize, &'a str)>> {
    let mut sites = sites(function, annotations)?;
    for lost in 0..sites.len() {
        if sites[lost].position.is_some() {
            continue;
        }
        let candidates = candidates(function, &sites, lost);
        let position = match candidates[..] {
            [only] => Some(only),
            _ => from_source(function, &sites, source).map(|positions| positions[lost]),
        };
        sites[lost].position = match position {
            // Fixing any parameter to the value that it is passed keeps the meaning, so here a guess can
            // only cost speed. An entry's callers must know which parameter is gone.
            None if !is_entry(module, function) => candidates.first().copied(),
            None if mark(function).is_some() => {
                return Err(Diagnostic::new("the optimized IR no longer says which parameter is the index")
                    .function(&function.name())
                    .at(sites[lost].annotation.location.clone())
                    .help("compile with `-O2 -Xclang -disable-llvm-passes`, which also gives faster code")
                    .refused());
            }
            position => position,
        };
    }
    Ok(sites.iter().filter_map(|site| site.position.zip(site.annotation.index())).collect())
}

fn sites<'a, 'c>(function: Value<'c>, annotations: &'a [Annotation<'c>]) -> Result<Vec<Site<'a, 'c>>> {
    let mut sites = Vec::new();
    for annotation in annotations {
        let Annotation { holder: call, text, location } = annotation;
        let refuse =
            |problem: Diagnostic| Err(problem.function(&function.name()).at(location.clone()).refused());
        if !call.calls_intrinsic(&["llvm.var."]) {
            return refuse(misplaced(text, "a field"));
        }
        if annotation.index().is_none() {
            return refuse(misplaced(text, "a parameter or a local variable"));
        }
        let slot = uncast(call.operand(0));
        if slot.is_argument() || slot.is_alloca() && !can_be_index(slot.allocated_type()) {
            return refuse(wrong_type());
        }
        let stored = iter::successors(call.previous(), |instruction| instruction.previous())
            .find(|instruction| instruction.is_store() && uncast(instruction.pointer()) == slot);
        if stored.is_none() && is_unoptimized(function) {
            return refuse(misplaced(text, "a local variable"));
        }
        // A parameter lives as long as its function, so a slot with a lifetime is an inlined callee's.
        if !slot.is_alloca() || has_lifetime(slot) {
            continue;
        }
        let position = match stored {
            Some(store) => parameter_behind(store.operand(0)),
            None => call.described_values().into_iter().find_map(parameter_behind).or_else(|| by_name(slot)),
        };
        if position.is_some() || stored.is_none() {
            sites.push(Site { annotation, slot, position });
        }
    }
    Ok(sites.into_iter().unique_by(|site| site.slot).collect())
}

/// The parameter that a value is, through the widening of a `bool` and the loop that a tail call became.
fn parameter_behind(value: Value) -> Option<usize> {
    let value = if value.is_cast() { value.operand(0) } else { value };
    let value = if value.is_phi() { value.incoming_from(value.function().first_block()?)? } else { value };
    value
        .is_argument()
        .then(|| value.argument_of())?
        .parameters()
        .iter()
        .position(|&parameter| parameter == value)
}

/// Where clang keeps names, the slot of `lanes` is `lanes.addr`.
fn by_name(slot: Value) -> Option<usize> {
    let name = slot.name();
    let name = name.strip_suffix(".addr")?;
    slot.function().parameters().iter().position(|parameter| parameter.name() == name)
}

/// The parameters that a site may be about. Sites are in the order of their parameters.
fn candidates(function: Value, sites: &[Site], lost: usize) -> Vec<usize> {
    let parameters = function.parameters();
    let first = sites[..lost].iter().rev().find_map(|site| site.position).map_or(0, |before| before + 1);
    let end = sites[lost..].iter().find_map(|site| site.position).unwrap_or(parameters.len());
    let held = sites[lost].slot.allocated_type();
    let fits = |ty: Type| ty == held || ty == held.integer(1) && held == held.integer(8);
    (first..end)
        .filter(|&position| fits(parameters[position].ty()) && !is_in_memory(function, position))
        .collect()
}

/// The position of each site in the unoptimized function, if the source still has that function.
fn from_source(function: Value, ours: &[Site], source: &Source) -> Option<Vec<usize>> {
    let twin = source.function(&function.name())?;
    let annotations = Annotation::within(twin);
    let theirs = sites(twin, &annotations).ok()?;
    let outline = |function: Value, sites: &[Site]| {
        let lines = sites.iter().map(|site| site.annotation.location.as_ref().map(|location| location.line));
        (function.parameters().len(), lines.collect_vec())
    };
    (outline(function, ours) == outline(twin, &theirs))
        .then(|| theirs.iter().map(|site| site.position).collect())?
}

fn is_entry(module: &Module, function: Value) -> bool {
    let hidden = function.is_local()
        || matches!(function.linkage(), Linkage::LinkOnceODR | Linkage::AvailableExternally)
        || mark(function) == Some(Mark::Inline);
    !hidden || module.named(&format!("{}_dispatch", function.name())).is_some()
}

fn has_lifetime(slot: Value) -> bool {
    let marks =
        |user: Value| user.calls_intrinsic(&["llvm.lifetime."]) || uncast(user) == slot && has_lifetime(user);
    slot.users().into_iter().any(marks)
}

/// Whether a parameter still lives in a slot that the optimizer would have removed first of all.
fn is_unoptimized(function: Value) -> bool {
    let spilled = |store: Value| {
        let plain = |user: &Value| user.is_simple_access() && user.pointer() == store.pointer();
        store.is_store() && store.pointer().is_alloca() && store.pointer().users().iter().all(plain)
    };
    function.has(Place::Function, "optnone")
        || function.parameters().iter().flat_map(|p| p.users()).any(spilled)
}
