//! Guesses which functions an indirect call may reach. A variant checks the pointer before it acts on a
//! guess, so a wrong one costs speed and nothing else.

use super::pointers;
use crate::llvm::{Layout, ModuleExt, Place, Type, Value};
use inkwell::module::Module;
use itertools::Itertools;
use std::cell::OnceCell;
use std::collections::HashMap;

/// On a function whose address is taken in a part of the program that llspec does not see.
const ADDRESS_TAKEN: &str = "llspec-address-taken";
/// Up to this many functions of one signature are all likely, wherever their addresses are kept.
const FEW: usize = 3;

/// Where a callee comes from. Calls that agree on this have the same targets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source<'c> {
    /// A function, or a constant table of them.
    Constant(Value<'c>, Type<'c>),
    /// Memory: this many bytes into a structure or a vtable, if that is known.
    Memory(Option<u64>, Type<'c>),
}

pub struct Targets<'m, 'c> {
    module: &'m Module<'c>,
    /// The functions whose addresses are taken, by signature. Most inputs never need it.
    taken: OnceCell<HashMap<Type<'c>, Vec<Taken<'c>>>>,
}

struct Taken<'c> {
    function: Value<'c>,
    /// Each offset at which its address is kept, unless it may be anywhere.
    offsets: Option<Vec<u64>>,
    /// A C++ method never moves to another place.
    is_method: bool,
}

impl<'m, 'c> Targets<'m, 'c> {
    pub fn new(module: &'m Module<'c>) -> Self {
        Self { module, taken: OnceCell::new() }
    }

    pub fn sources(&self, call: Value<'c>) -> Vec<Source<'c>> {
        let signature = call.called_type();
        let of_origin = |origin: Value<'c>| {
            if origin.is_function() {
                return vec![Source::Constant(origin, signature)];
            } else if !origin.is_load() {
                return vec![Source::Memory(None, signature)];
            }
            let of_object = |object| match pointers::is_table(object) {
                true => Source::Constant(object, signature),
                false => Source::Memory(self.offset(origin.pointer()), signature),
            };
            pointers::objects(origin.pointer()).into_iter().map(of_object).collect()
        };
        pointers::origins(call.callee()).into_iter().flat_map(of_origin).unique().collect()
    }

    pub fn of(&self, source: Source<'c>) -> Vec<Value<'c>> {
        match source {
            Source::Constant(constant, signature) => {
                let held = functions_in(constant).into_iter();
                held.filter(|function| function.value_type() == signature).collect()
            }
            Source::Memory(offset, signature) => {
                let all = self
                    .taken
                    .get_or_init(|| self.find_taken())
                    .get(&signature)
                    .map_or(&[][..], Vec::as_slice);
                let is_likely = |taken: &&Taken| {
                    all.len() <= FEW && !taken.is_method
                        || offset.zip(taken.offsets.as_ref()).is_none_or(|(at, kept)| kept.contains(&at))
                };
                all.iter().filter(is_likely).map(|taken| taken.function).collect()
            }
        }
    }

    fn find_taken(&self) -> HashMap<Type<'c>, Vec<Taken<'c>>> {
        let taken = |function: Value<'c>| {
            let offsets =
                if function.has(Place::Function, ADDRESS_TAKEN) { None } else { self.offsets(function) };
            let is_kept_nowhere = offsets.as_ref().is_some_and(Vec::is_empty);
            let is_method = || function.users().into_iter().any(|user| first_method(user).is_some());
            (!is_kept_nowhere)
                .then(|| (function.value_type(), Taken { function, offsets, is_method: is_method() }))
        };
        self.module.functions().into_iter().filter(|f| !f.is_declaration()).filter_map(taken).into_group_map()
    }

    fn offsets(&self, function: Value<'c>) -> Option<Vec<u64>> {
        function.remove_dead_constant_users();
        let (mut offsets, layout) = (Vec::new(), Layout::of(self.module));
        for user in function.users().into_iter().unique() {
            let positions = || user.operands().positions(|operand| operand == function);
            if user.is_store() {
                offsets.push(self.offset(user.pointer())?);
            } else if user.is_constant() && user.ty().is_struct() {
                offsets.extend(positions().map(|field| layout.offset(user.ty(), field)));
            } else if let Some(first) = first_method(user) {
                let slots = positions().filter_map(|position| position.checked_sub(first));
                offsets.extend(slots.map(|slot| slot as u64 * layout.size(function.ty())));
            } else if !(user.is_icmp() || user.is_call() && !user.arguments().contains(&function)) {
                return None;
            }
        }
        Some(offsets)
    }

    /// How far an address is into the structure or the vtable that holds it.
    fn offset(&self, address: Value<'c>) -> Option<u64> {
        match address.is_address() {
            true => pointers::offset(Layout::of(self.module), address),
            false => (!address.is_alloca()).then_some(0),
        }
    }
}

/// A function itself, or the functions that a constant table lists.
pub fn functions_in(global: Value) -> Vec<Value> {
    let table = pointers::is_table(global).then(|| global.initializer()).flatten();
    let named = table.unwrap_or(global).globals_within().into_iter().rev();
    named.filter(|global| global.is_function()).unique().collect()
}

/// If this is the array of a C++ vtable, where objects point into it: just after the type information.
fn first_method(array: Value) -> Option<usize> {
    let is_vtable = |group: &Value| group.users().iter().any(|table| table.name().starts_with("_ZTV"));
    (array.is_constant()
        && !array.is_global()
        && array.ty().is_array()
        && array.users().iter().any(is_vtable))
    .then(|| array.operands().position(|entry| entry.name().starts_with("_ZTI")).map_or(2, |at| at + 1))
}
