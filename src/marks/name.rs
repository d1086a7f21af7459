//! Finds functions by the names that people call them.

use super::clang::function_behind;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Value};
use crate::options::Scope;
use crate::symbol::readable;
use cpp_demangle::DemangleOptions;
use inkwell::module::Module;
use itertools::Itertools;
use std::cell::OnceCell;

/// A function's demangled name, without the types of its parameters and result.
pub fn path(symbol: &str) -> String {
    let readable = readable(symbol);
    let options = DemangleOptions::new().no_params().no_return_type();
    let cxx = || cpp_demangle::Symbol::new(symbol).ok()?.demangle_with_options(&options).ok();
    readable.contains('(').then(cxx).flatten().unwrap_or(readable)
}

/// The functions of a module, by name.
pub struct Names<'m, 'c> {
    module: &'m Module<'c>,
    /// Demangling a large module takes time, and a symbol needs none.
    all: OnceCell<Vec<Name<'c>>>,
}

struct Name<'c> {
    function: Value<'c>,
    full: String,
    path: String,
    /// What all of a template's instances share.
    generic: String,
}

impl<'m, 'c> Names<'m, 'c> {
    pub fn of(module: &'m Module<'c>) -> Self {
        Self { module, all: OnceCell::new() }
    }

    /// The function with this symbol. Otherwise each overload and instance with this demangled name, which may
    /// leave out the parameters, the template arguments and the leading namespaces.
    pub fn matching(&self, wanted: &str) -> Result<Vec<Value<'c>>> {
        let exact = [wanted.into(), format!("\u{1}{wanted}")];
        if let Some(function) = exact.iter().find_map(|symbol| function_behind(self.module.named(symbol)?)) {
            return Ok(vec![function]);
        }
        let squeezed = squeeze(wanted);
        let with = |fits: &dyn Fn(&str) -> bool| {
            self.all()
                .iter()
                .filter(|name| [&name.full, &name.path, &name.generic].iter().any(|n| fits(n)))
                .collect_vec()
        };
        let mut found = with(&|name| squeeze(name) == squeezed);
        if found.is_empty() {
            found = with(&|name| {
                squeeze(name).strip_suffix(&squeezed).is_some_and(|scope| scope.ends_with([':', '.']))
            });
            if !found.iter().map(|name| &name.generic).all_equal() {
                let names =
                    found.iter().map(|name| format!("`{}`", name.generic)).unique().take(8).join(", ");
                let problem = Diagnostic::new(format!("several functions are named `{wanted}`"));
                return Err(problem.help(format!("choose among {names}")).refused());
            }
        }
        Ok(found.iter().map(|name| name.function).unique().collect())
    }

    /// As [`Self::find`], except that one file of a build need not have each function that the build names.
    pub fn within(&self, scope: Scope, wanted: &str) -> Result<Vec<Value<'c>>> {
        if scope == Scope::Unit { self.matching(wanted) } else { self.find(wanted) }
    }

    /// As [`Self::matching`], where to find none is an error.
    pub fn find(&self, wanted: &str) -> Result<Vec<Value<'c>>> {
        let found = self.matching(wanted)?;
        if !found.is_empty() {
            return Ok(found);
        }
        let distance = |name: &str| {
            let last = name.rsplit([':', '.']).next().unwrap_or(name);
            strsim::damerau_levenshtein(wanted, name).min(strsim::damerau_levenshtein(wanted, last))
        };
        let nearest = self.all().iter().map(|name| &name.generic).min_by_key(|name| distance(name));
        let help = match nearest.filter(|name| distance(name) <= 1 + wanted.len() / 3) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "if the compiler has inlined it, make the IR without optimization".into(),
        };
        Err(Diagnostic::new(format!("the input has no function named `{wanted}`")).help(help).refused())
    }

    fn all(&self) -> &[Name<'c>] {
        let name = |symbol: Value<'c>| {
            let function = function_behind(symbol).filter(|function| !function.is_intrinsic())?;
            let path = path(&symbol.name());
            Some(Name { function, full: readable(&symbol.name()), generic: generic(&path), path })
        };
        self.all.get_or_init(|| self.module.globals().into_iter().filter_map(name).collect())
    }
}

fn squeeze(name: &str) -> String {
    name.split_whitespace().collect()
}

/// A path without template arguments, or the number that Zig gives an instance.
fn generic(path: &str) -> String {
    let mut depth = 0u32;
    let outside = |&c: &char| {
        depth += u32::from(c == '<');
        let outside = depth == 0;
        depth = depth.saturating_sub(u32::from(c == '>'));
        outside
    };
    let plain: String = path.split("__anon_").next().unwrap_or(path).chars().filter(outside).collect();
    plain.replace("::::", "::").trim_matches(':').into()
}
