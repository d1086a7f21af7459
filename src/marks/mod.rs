//! Marks, as string attributes: how every language's marks become those, and how they are read.

mod clang;
mod index;
pub mod name;
mod parameter;
pub mod requested;
pub mod rust;
mod source;

pub use index::{Index, IndexKind};

use crate::diagnostic::{Diagnostic, Location, Result};
use crate::llvm::{ModuleExt, Place, Value};
use crate::options::Mark;
use inkwell::module::Module;
use std::collections::BTreeMap;

/// The attribute on an index parameter. Its value is the index's name, or empty for the lane count.
pub const INDEX: &str = "llspec.index";
/// The attribute that keeps an annotation's `FILE:LINE`, for input without debug info.
const LOCATION: &str = "llspec.location";
const MARKS: [Mark; 4] = [Mark::Multiversion, Mark::Specialize, Mark::Inline, Mark::Eval];

/// The attribute for a mark on a function.
pub fn attribute(mark: Mark) -> &'static str {
    match mark {
        Mark::Specialize => "llspec.specialize",
        Mark::Inline => "llspec.inline",
        Mark::Multiversion => "llspec.multiversion",
        Mark::Eval => "llspec.eval",
    }
}

/// Turns the marks of one input into attributes, and checks them.
pub fn normalize(module: &Module) -> Result<()> {
    clang::convert(module)?;
    rust::normalize(module)?;
    module.functions().into_iter().try_for_each(check)
}

/// The function's mark.
pub fn mark(function: Value) -> Option<Mark> {
    MARKS.into_iter().find(|&mark| function.has(Place::Function, attribute(mark)))
}

/// The function's index parameters, in order.
pub fn indexes(function: Value) -> Vec<Index> {
    let index = |(position, parameter): (usize, Value)| {
        let kind = match function.attribute(Place::Parameter(position), INDEX)? {
            _ if parameter.ty().is_pointer() => IndexKind::Callback,
            name if name.is_empty() || name == "lanes" => IndexKind::Lanes,
            name => IndexKind::Named(name),
        };
        Some(Index { position, kind })
    };
    function.parameters().into_iter().enumerate().filter_map(index).collect()
}

/// Where the function is defined.
pub fn location(function: Value) -> Option<Location> {
    function.location().or_else(|| {
        let text = function.attribute(Place::Function, LOCATION)?;
        let (file, line) = text.rsplit_once(':')?;
        Some(Location { file: file.into(), line: line.parse().ok()? })
    })
}

/// Removes every mark from the function.
pub fn strip(function: Value) {
    for (place, name) in attributes(function) {
        function.remove(place, &name);
    }
}

/// The marks on symbols that several inputs may name. Linking keeps only those of the chosen definition.
#[derive(Default)]
pub struct Shared(BTreeMap<String, Vec<(Place, String, String)>>);

impl Shared {
    /// Remembers the marks of one input.
    pub fn collect(&mut self, module: &Module) {
        for function in module.functions().into_iter().filter(|function| !function.is_local()) {
            for (place, name) in attributes(function) {
                let value = function.attribute(place, &name).unwrap_or_default();
                self.0.entry(function.name()).or_default().push((place, name, value));
            }
        }
    }

    /// Gives each function of the linked module the marks that any input gave it.
    pub fn restore(self, module: &Module) -> Result<()> {
        for (symbol, marks) in self.0 {
            let Some(function) = module.named(&symbol).and_then(clang::function_behind) else { continue };
            for (place, name, value) in marks {
                let exists =
                    !matches!(place, Place::Parameter(position) if position >= function.parameters().len());
                if exists && !function.has(place, &name) {
                    function.set(place, &name, &value);
                }
            }
            check(function)?;
        }
        Ok(())
    }
}

/// The function's attributes that are llspec's.
fn attributes(function: Value) -> Vec<(Place, String)> {
    let parameters = (0..function.parameters().len()).map(Place::Parameter);
    [Place::Function, Place::Result]
        .into_iter()
        .chain(parameters)
        .flat_map(|place| function.string_attributes(place).into_iter().map(move |name| (place, name)))
        .filter(|(_, name)| name.starts_with("llspec."))
        .collect()
}

/// Refuses marks that are unknown, misplaced or in conflict.
pub fn check(function: Value) -> Result<()> {
    let refuse =
        |problem: Diagnostic| Err(problem.function(&function.name()).at(location(function)).refused());
    for (place, name) in attributes(function) {
        match place {
            Place::Function if name == LOCATION || is_function_mark(&name) => {}
            Place::Parameter(position) if name == INDEX => {
                let ty = function.parameters()[position].ty();
                if parameter::is_in_memory(function, position) || !parameter::can_be_index(ty) {
                    return refuse(wrong_type());
                }
            }
            Place::Function => return refuse(misplaced(&name, "a function")),
            Place::Parameter(_) => return refuse(misplaced(&name, "a parameter")),
            Place::Result => return refuse(misplaced(&name, "a result")),
        }
    }
    let mut marks = MARKS.map(attribute).into_iter().filter(|name| function.has(Place::Function, name));
    // `multiversion` includes `specialize`.
    match (marks.next(), marks.next_back()) {
        (Some(first), Some(last)) if last != attribute(Mark::Specialize) => refuse(
            Diagnostic::new(format!("the marks `{first}` and `{last}` conflict"))
                .help("give the function one mark, the same on each declaration"),
        ),
        _ => Ok(()),
    }
}

fn is_function_mark(name: &str) -> bool {
    MARKS.map(attribute).contains(&name)
}

/// A mark that is unknown, or is on the wrong kind of thing.
fn misplaced(name: &str, on: &str) -> Diagnostic {
    let belongs = match name.split('=').next() {
        Some(INDEX) => "a parameter",
        _ if is_function_mark(name) => "a function",
        _ => {
            let known = MARKS.map(attribute).join(", ");
            return Diagnostic::new(format!("unknown mark `{name}`"))
                .help(format!("the marks are {known} and {INDEX}"));
        }
    };
    Diagnostic::new(format!("the mark `{name}` is on {on}")).help(format!("put it on {belongs}"))
}

fn wrong_type() -> Diagnostic {
    Diagnostic::new("an index must be an integer of up to 64 bits, or a function pointer")
        .help("move the mark to such a parameter")
}
