//! The globals that a call can reach, and a module that holds only those.

use super::constant::{self, Globals};
use super::native::{self, Slice};
use super::queries;
use super::site::{self, Site};
use super::term::{Global, Object};
use crate::llvm::{Layout, ModuleExt, Type, Value};
use crate::symbol::readable;
use inkwell::module::{Linkage, Module};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub struct Reach<'c> {
    pub values: Globals<'c>,
    /// What each of the values is.
    pub globals: Vec<Global>,
    /// The function to evaluate, by position.
    pub callee: Option<usize>,
    /// There is one if any function can be applied.
    pub slice: Option<Slice>,
}

/// A symbol without what compilers and linkers add: the \x01 of an asm label, and the suffix of a static.
pub fn source_name(symbol: &str) -> &str {
    let symbol = symbol.trim_start_matches('\u{1}');
    let renamed = |suffix: &str| {
        suffix.starts_with(|c: char| c.is_ascii_digit())
            || ["llspec.", "llvm.", "__uniq."].iter().any(|start| suffix.starts_with(start))
    };
    symbol.split_once('.').filter(|(_, suffix)| renamed(suffix)).map_or(symbol, |(name, _)| name)
}

/// Whether evaluation uses the input's own definition of this global.
fn is_followed(global: Value) -> bool {
    let name = global.name();
    site::is_fixed(global) && !queries::is_query(source_name(&name)) && !native::is_rust_allocator(&name)
}

/// What decides a reach: the globals in the call, those of them that can be applied, and the callee.
type Roots<'c> = (Vec<Value<'c>>, Vec<usize>, Option<usize>);

/// Reaches that are known, since a function often makes the same call many times.
#[derive(Default)]
pub struct Reaches<'c>(HashMap<Roots<'c>, Rc<Reach<'c>>>);

impl<'c> Reaches<'c> {
    /// With a callee, that is the function to run. Without, a step may run any that the call passes.
    pub fn of(&mut self, site: &mut Site<'_, 'c>, callee: Option<Value<'c>>) -> Rc<Reach<'c>> {
        let callee = callee.map(|callee| site.globals.insert_full(callee).0);
        let passed = site.arguments.iter().filter_map(|term| match term.address()? {
            (Object::Global(index), 0) if site.globals[index].is_function() => Some(index),
            _ => None,
        });
        let entries: Vec<_> = callee.map_or_else(|| passed.collect(), |callee| vec![callee]);
        let key = (site.globals.iter().copied().collect(), entries.clone(), callee);
        self.0
            .entry(key)
            .or_insert_with(|| Rc::new(Reach::new(site.module, site.globals.clone(), &entries, callee)))
            .clone()
    }
}

impl<'c> Reach<'c> {
    fn new(module: &Module<'c>, mut values: Globals<'c>, entries: &[usize], callee: Option<usize>) -> Self {
        let (layout, mut globals, mut aliases) = (Layout::of(module), Vec::new(), HashSet::new());
        while let Some(&value) = values.get_index(globals.len()) {
            let followed = is_followed(value);
            let mut references = if followed { value.references() } else { Vec::new() };
            while let Some(reference) = references.pop() {
                if !reference.is_alias() || reference.is_replaceable() {
                    values.extend((!reference.is_intrinsic()).then_some(reference));
                } else if aliases.insert(reference) {
                    references.extend(reference.references());
                }
            }
            globals.push(match value.is_function() {
                true => {
                    let ty = value.value_type();
                    let plain = !ty.is_variadic()
                        && ty.members().into_iter().all(|ty| constant::is_plain(layout, ty));
                    Global::Function(
                        (plain && entries.contains(&globals.len())).then(|| site::signature(layout, value)),
                    )
                }
                false if followed => Global::Constant {
                    shape: constant::shape(layout, value.value_type()),
                    // Only a step looks at it here. Native code has its own copy.
                    value: value
                        .initializer()
                        .filter(|_| callee.is_none())
                        .and_then(|contents| constant::read(module, contents, &mut values)),
                },
                false => Global::Variable(readable(source_name(&value.name()))),
            });
        }
        let slice = (!entries.is_empty()).then(|| Slice::new(bitcode(module, &values, aliases), &globals));
        Self { values, globals, callee, slice }
    }
}

/// A module with just these globals, listed in [`native::TABLE`]. Nothing in it depends on the module that
/// they came from, so that all variants share one compilation and its results.
fn bitcode<'c>(module: &Module<'c>, values: &Globals<'c>, mut kept: HashSet<Value<'c>>) -> Vec<u8> {
    kept.extend(values.iter().copied().filter(|&value| is_followed(value)));
    let slice = module.slice(&kept);
    // Clones keep their order. An alias that is not kept becomes a declaration, after them.
    let mut clones: HashMap<_, _> = module.functions().into_iter().zip(slice.functions()).collect();
    clones.extend(module.variables().into_iter().zip(slice.variables()));
    let clone = |value: &Value<'c>| {
        clones.get(value).copied().or_else(|| slice.named(&value.name())).expect("a clone")
    };
    let listed: Vec<_> = values.iter().map(clone).collect();
    for alias in slice.aliases() {
        alias.replace_uses(alias.aliasee());
        alias.erase_global();
    }
    let contents =
        Type::of(module.get_context().i8_type()).pointer().array(listed.len() as u64).aggregate(&listed);
    let table = slice.new_variable(native::TABLE, contents.ty());
    table.set_initializer(Some(contents));
    for global in slice.globals() {
        global.remove_dead_constant_users();
        if global.is_declaration() && !global.is_used() {
            global.erase_global();
        } else if global != table {
            global.clear_metadata();
            global.share_comdat(None);
            if !global.is_declaration() {
                global.set_name("");
                global.set_linkage(Linkage::Internal);
            }
        }
    }
    slice.strip_debug_info();
    slice.set_inline_assembly("");
    slice.set_source_file_name("");
    for name in ["llvm.module.flags", "llvm.ident", "llvm.linker.options", "llvm.dependent-libraries"] {
        slice.remove_named_metadata(name);
    }
    slice.bitcode()
}
