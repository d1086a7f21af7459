//! Finds what a call through `dyn` or a function pointer may reach. One that it misses runs unspecialized.

use super::program::{Origin, Program, Symbol};
use crate::diagnostic::Result;
use crate::llvm::{Layout, ModuleExt, Value};
use crate::symbol::readable;
use indexmap::IndexSet;

/// The most that are taken for one call, those nearest to the marks first.
const MOST: usize = 64;
/// A vtable starts with the destructor, the size and the alignment.
const FIRST_METHOD: u64 = 24;

pub struct Targets<'c> {
    marked: Vec<usize>,
    /// Each function whose address is taken, with its offset if that is in a vtable.
    all: Option<IndexSet<(Symbol<'c>, Option<u64>)>>,
}

impl<'c> Targets<'c> {
    pub fn new(marked: &[usize]) -> Self {
        Self { marked: marked.into(), all: None }
    }

    pub fn of(&mut self, program: &Program<'_, 'c>, call: Value<'c>) -> Result<IndexSet<Symbol<'c>>> {
        let slot = slot(call.callee());
        if self.all.is_none() {
            self.all = Some(self.find(program)?);
        }
        let fitting = self.all.iter().flatten().filter(|(function, offset)| {
            function.value.value_type() == call.called_type() && (slot.is_none() || slot == *offset)
        });
        Ok(fitting.map(|&(function, _)| function).take(MOST).collect())
    }

    fn find(&self, program: &Program<'_, 'c>) -> Result<IndexSet<(Symbol<'c>, Option<u64>)>> {
        let (near, far): (Vec<_>, Vec<_>) = program
            .editable()
            .partition(|unit| program.units[*unit].origin == Origin::Own || self.marked.contains(unit));
        let mut all = IndexSet::new();
        for &unit in near.iter().chain(&far) {
            // Variables are read at once. Reading every body of every dependency would take too long.
            let module = if near.contains(&unit) { program.whole(unit)? } else { program.module(unit)? };
            let tables = module.variables().into_iter().filter_map(Value::initializer);
            let mut taken: Vec<_> = tables.flat_map(|table| methods(Layout::of(module), table)).collect();
            let functions = module.functions().into_iter().filter(|function| function.is_address_taken());
            let others = functions.filter(|function| taken.iter().all(|(method, _)| method != function));
            taken.extend(others.map(|function| (function, None)).collect::<Vec<_>>());
            for (function, offset) in taken.into_iter().filter(|&(function, _)| may_be_hot(function)) {
                let definition = program.definition(unit, function)?;
                let function = definition.filter(|it| it.value.is_function() && !it.value.is_replaceable());
                all.extend(function.map(|function| (function, offset)));
            }
        }
        Ok(all)
    }
}

/// The functions in a constant that may be a vtable, with their offsets.
fn methods<'c>(layout: Layout, table: Value<'c>) -> Vec<(Value<'c>, Option<u64>)> {
    let fields =
        table.operands().enumerate().filter(|(_, field)| table.ty().is_struct() && field.is_function());
    fields.map(|(position, function)| (function, Some(layout.offset(table.ty(), position)))).collect()
}

/// The offset in a vtable that a callee is loaded from.
fn slot(callee: Value) -> Option<u64> {
    let address = Some(callee).filter(|callee| callee.is_load())?.pointer();
    let is_offset = address.is_instruction() && address.is_address() && address.operand_count() == 2;
    let in_bytes = is_offset && address.indexed_type() == address.ty().integer(8);
    let offset = in_bytes.then(|| address.operand(1).unsigned())??;
    // Otherwise it is a field that holds a function pointer.
    let is_method = offset >= FIRST_METHOD && format!("{callee:?}").contains("!invariant.load");
    is_method.then_some(offset)
}

/// Nearly every type has a destructor and a way to print itself.
fn may_be_hot(function: Value) -> bool {
    let name = readable(&function.name());
    !["drop_in_place", "core::fmt::", "core::error::"].iter().any(|part| name.contains(part))
}
