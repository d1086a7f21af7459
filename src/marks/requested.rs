//! Marks from the command line or llspec.toml, for IR that the user cannot edit.

use super::name::Names;
use super::{INDEX, MARKS, attribute, check, location};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Place, Value};
use crate::options::{Mark, MarkSpec, Options, Scope};
use indexmap::IndexSet;
use inkwell::module::{Linkage, Module};
use itertools::Itertools;
use std::collections::HashSet;

/// Adds the marks. On a function, they replace the input's own.
pub fn apply(module: &Module, options: &Options) -> Result<()> {
    let names = Names::of(module);
    let (mut marked, mut touched) = (HashSet::new(), IndexSet::new());
    for spec in &options.marks {
        let (MarkSpec::Function { function: name, .. } | MarkSpec::Index { function: name, .. }) = spec;
        // One list of marks serves every file of a build.
        let functions =
            if options.scope == Scope::Unit { names.matching(name)? } else { names.find(name)? };
        for function in functions {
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
    Ok(())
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
