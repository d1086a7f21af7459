//! Cuts what the marks reach out of the program, as one module.
//!
//! Moved functions leave declarations behind. Other functions and plain constants are copied. What is shared
//! stays in the program, with a symbol that the cut can name.

use super::program::{Program, Symbol};
use super::reach::Reach;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Machine, ModuleExt, Place, Value, load, subtarget};
use crate::marks;
use inkwell::GlobalVisibility;
use inkwell::module::{Linkage, Module};
use inkwell::targets::CodeModel;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// On a function whose address is in a part of the program that the cut does not hold.
const ADDRESS_TAKEN: &str = "llspec-address-taken";

pub struct Cut<'c> {
    pub module: Module<'c>,
    /// The new bitcode of each unit that has changed.
    pub changed: Vec<(usize, Vec<u8>)>,
}

pub fn cut<'c>(program: &Program<'_, 'c>, reach: &Reach<'c>) -> Result<Option<Cut<'c>>> {
    subtarget::initialize();
    let mut changed: BTreeSet<usize> = reach.moved.iter().chain(&reach.inlined).map(|it| it.unit).collect();
    let named_across =
        reach.moved.iter().filter(|&&moved| is_used_by_program(reach, moved)).chain(&reach.shared);
    for symbol in named_across.filter(|symbol| symbol.value.is_local()) {
        promote(program.module(symbol.unit)?, symbol.value);
        changed.insert(symbol.unit);
    }
    let Some(module) = gather(program, reach)? else { return Ok(None) };

    for function in &reach.moved {
        function.value.delete_body();
        function.value.share_comdat(None);
    }
    reach.inlined.iter().for_each(|function| marks::rust::unmark(function.value));
    let changed =
        changed.into_iter().map(|unit| program.bitcode(unit).map(|bytes| (unit, bytes))).try_collect()?;
    Ok(Some(Cut { module, changed }))
}

/// A local function that only moved ones call can stay local.
fn is_used_by_program<'c>(reach: &Reach<'c>, Symbol { unit, value }: Symbol<'c>) -> bool {
    let is_moved = |user: Value<'c>| reach.moved.contains(&Symbol { unit, value: user.function() });
    value.users().into_iter().any(|user| !user.is_instruction() || !is_moved(user))
}

/// Lets other objects name a local symbol. Demanglers drop this form of suffix.
fn promote(module: &Module, global: Value) {
    let unit = blake3::hash(module.get_source_file_name().to_bytes()).to_hex().to_uppercase();
    global.set_name(&format!("{}.llvm.{unit:.12}", global.name()));
    global.set_linkage(Linkage::External);
    global.set_visibility(GlobalVisibility::Hidden);
}

/// Copies the bodies from each unit, and links the copies.
fn gather<'c>(program: &Program<'_, 'c>, reach: &Reach<'c>) -> Result<Option<Module<'c>>> {
    let mut units: BTreeMap<usize, HashSet<Value>> = BTreeMap::new();
    for symbol in reach.bodies.keys() {
        units.entry(symbol.unit).or_default().insert(symbol.value);
    }
    let mut parts =
        units.iter().map(|(&unit, bodies)| program.module(unit).map(|module| part(module, bodies)));
    let Some(module) = parts.next().transpose()? else { return Ok(None) };
    for part in parts {
        load::link(&module, part?)
            .map_err(|why| Diagnostic::new(format!("the crates' modules do not link: {why}")).refused())?;
    }

    for symbol in reach.bodies.keys().filter(|symbol| !symbol.value.is_local()) {
        let Some(copy) = module.named(&symbol.value.name()) else { continue };
        if reach.targets.contains(symbol) {
            copy.add(Place::Function, ADDRESS_TAKEN);
        }
        if !reach.moved.contains(symbol) {
            copy.share_comdat(None);
            let is_shared = reach.shared.contains(symbol);
            copy.set_linkage(if is_shared { Linkage::AvailableExternally } else { Linkage::Internal });
        }
    }
    // The comments hold their offsets in the source, and these names a hash of their whole unit. With either,
    // an edit elsewhere would miss the cache.
    marks::rust::normalize(&module)?;
    let constants = module.variables().into_iter().filter(|variable| variable.is_local());
    constants.enumerate().for_each(|(count, constant)| constant.set_name(&format!("constant.{count}")));
    let machine = Machine::new(&module.get_triple().as_str().to_string_lossy(), "", "", CodeModel::Default)?;
    machine.run(&module, "strip-dead-debug-info");
    Ok(Some(module))
}

fn part<'c>(module: &Module<'c>, bodies: &HashSet<Value<'c>>) -> Module<'c> {
    let part = module.slice(bodies);
    part.set_inline_assembly("");
    for global in part.globals().into_iter().filter(|global| global.is_declaration()) {
        global.remove_dead_constant_users();
        if !global.is_used() {
            global.erase_global();
        }
    }
    part
}
