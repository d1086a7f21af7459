//! Marks from the command line or llspec.toml, for IR that the user cannot edit.

use super::name::Names;
use super::{INDEX, Index, IndexKind, MARKS, attribute, check, indexes, location, mark};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Place, Value};
use crate::options::{Mark, MarkSpec, Options, Scope};
use indexmap::IndexSet;
use inkwell::module::{Linkage, Module};
use itertools::Itertools;
use std::collections::{BTreeMap, HashSet};

/// Adds the marks. On a function, they replace the input's own.
pub fn apply(module: &Module, options: &Options) -> Result<()> {
    let names = Names::of(module);
    let (mut marked, mut touched) = (HashSet::new(), IndexSet::new());
    for spec in &options.marks {
        let (MarkSpec::Function { function: name, .. } | MarkSpec::Index { function: name, .. }) = spec;
        for function in names.within(options.scope, name)? {
            match spec {
                MarkSpec::Function { mark, .. } if marked.insert(function) => replace(function, *mark),
                MarkSpec::Function { mark, .. } => function.add(Place::Function, attribute(*mark)),
                // A declaration has no names, and its definition gets the mark.
                MarkSpec::Index { parameter, .. }
                    if function.is_declaration() && parameter.parse::<u32>().is_err() => {}
                MarkSpec::Index { parameter, name, .. } => {
                    let place = Place::Parameter(position(function, parameter)?);
                    function.set(place, INDEX, name.as_deref().unwrap_or_default());
                }
            }
            check(function)?;
            touched.insert(function);
        }
    }
    touched.into_iter().for_each(take_exported_name);
    options.indexes.iter().try_for_each(|(name, values)| check_values(module, options.scope, name, values))
}

/// Refuses values that no clone would get, which would otherwise cost speed in silence.
fn check_values(module: &Module, scope: Scope, wanted: &str, values: &[i64]) -> Result<()> {
    let mut known = BTreeMap::new();
    for function in module.functions().into_iter().filter(|&function| mark(function).is_some()) {
        for Index { position, kind } in indexes(function) {
            if let IndexKind::Named(name) = kind {
                let widest: &mut u32 = known.entry(name).or_default();
                *widest = function.parameters()[position].ty().width().max(*widest);
            }
        }
    }
    let Some(&bits) = known.get(wanted) else {
        let help = match known.is_empty() {
            true => {
                format!("mark a parameter `LLSPEC_INDEX_NAMED({wanted})`; the lane count is set by `--lanes`")
            }
            false => format!("the named indexes are {}", known.keys().join(", ")),
        };
        let unknown = Diagnostic::new(format!("the input has no index named `{wanted}`")).help(help).usage();
        return if scope == Scope::Unit { Ok(()) } else { Err(unknown) };
    };
    match values.iter().find(|&&value| !(-(1 << (bits - 1))..1 << bits).contains(&i128::from(value))) {
        Some(value) => {
            Err(Diagnostic::new(format!("the index `{wanted}` has {bits} bits, too few for {value}")).usage())
        }
        None => Ok(()),
    }
}

/// Zig exports a function as an alias of a local one. They are one function, and users know the alias's name.
fn take_exported_name(function: Value) {
    let mut aliases = function.users().into_iter().filter(|user| user.is_alias());
    let Some(alias) = aliases.find(|alias| function.is_local() && alias.linkage() == Linkage::External)
    else {
        return;
    };
    let name = alias.name();
    function.set_linkage(Linkage::External);
    function.set_visibility(alias.visibility());
    function.set_dll_storage(alias.dll_storage());
    function.set_dso_local(alias.is_dso_local());
    function.set_unnamed_address(alias.unnamed_address());
    alias.replace_uses(function);
    alias.erase_global();
    function.set_name(&name);
}

/// Gives the function this mark and no other.
pub fn replace(function: Value, mark: Mark) {
    MARKS.into_iter().for_each(|old| function.remove(Place::Function, attribute(old)));
    function.add(Place::Function, attribute(mark));
}

/// The position in the IR of a parameter that is given by its name or its number.
fn position(function: Value, wanted: &str) -> Result<usize> {
    let parameters = function.source_parameters();
    let number = wanted.parse().ok();
    let found =
        parameters.iter().find(|parameter| parameter.name == wanted || Some(parameter.number) == number);
    found.map(|parameter| parameter.position).ok_or_else(|| {
        let known =
            parameters.iter().map(|p| format!("{} {}", p.number, p.name).trim().to_string()).join(", ");
        let help = match parameters.iter().any(|parameter| !parameter.name.is_empty()) {
            true => format!("its parameters are {known}"),
            false => format!("this IR has no names, so give a position from 0; it has {}", parameters.len()),
        };
        let problem = Diagnostic::new(format!("there is no parameter `{wanted}`")).help(help);
        problem.function(&function.name()).at(location(function)).refused()
    })
}
