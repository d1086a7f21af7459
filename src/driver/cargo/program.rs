//! The bitcode of a link, as one program whose modules and functions are read only when they are needed.

use super::objects::{Input, Member};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::{ModuleExt, Value, lazy};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use memchr::memmem;
use std::cell::OnceCell;
use std::collections::HashMap;

pub struct Program<'p, 'c> {
    context: &'c Context,
    pub units: Vec<Unit<'p, 'c>>,
    /// The unit that defines each symbol.
    homes: HashMap<String, usize>,
}

/// One module.
pub struct Unit<'p, 'c> {
    /// The position of its input, and its own among that input's members.
    pub place: (usize, usize),
    pub origin: Origin,
    member: &'p Member,
    bitcode: &'p [u8],
    module: OnceCell<Module<'c>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The crate that is being linked.
    Own,
    Dependency,
    /// The standard library, whose code may be copied but not changed.
    Standard,
}

/// A global, with the position of the unit that holds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol<'c> {
    pub unit: usize,
    pub value: Value<'c>,
}

impl<'p, 'c> Program<'p, 'c> {
    pub fn new(context: &'c Context, inputs: &'p [Input]) -> Self {
        let units = inputs.iter().enumerate().flat_map(|(outer, input)| {
            input.members.iter().enumerate().filter_map(move |(inner, member)| {
                let (origin, bitcode) = match member.is_bitcode() {
                    true if input.is_archive => (Origin::Dependency, &member.file.bytes[..]),
                    true => (Origin::Own, &member.file.bytes[..]),
                    false => (Origin::Standard, member.embedded_bitcode()?),
                };
                Some(Unit { place: (outer, inner), origin, member, bitcode, module: OnceCell::new() })
            })
        });
        Self { context, units: units.collect(), homes: HashMap::new() }
    }

    /// Learns where each symbol is. An archive's index tells, and a loose object must be opened.
    pub fn index(&mut self) -> Result<()> {
        for position in (0..self.units.len()).rev() {
            let Unit { member, origin, .. } = self.units[position];
            let mut symbols = member.symbols.clone();
            if origin == Origin::Standard {
                symbols.retain(|symbol| member.may_lend(symbol));
            } else if symbols.is_empty() {
                let globals = self.module(position)?.globals().into_iter();
                symbols.extend(globals.filter(|&g| is_definition(g) && !g.is_local()).map(Value::name));
            }
            self.homes.extend(symbols.into_iter().map(|symbol| (symbol, position)));
        }
        Ok(())
    }

    /// The units that are yet to be compiled.
    pub fn editable(&self) -> impl Iterator<Item = usize> {
        (0..self.units.len()).filter(|&unit| self.units[unit].origin != Origin::Standard)
    }

    /// Those of them with this text in a symbol. Bitcode holds its symbols as plain bytes.
    pub fn naming(&self, text: &str) -> Vec<usize> {
        let finder = memmem::Finder::new(text);
        self.editable().filter(|&unit| finder.find(self.units[unit].bitcode).is_some()).collect()
    }

    pub fn is_standard(&self, symbol: Symbol) -> bool {
        self.units[symbol.unit].origin == Origin::Standard
    }

    /// A module whose bodies may not have been read.
    pub fn module(&self, unit: usize) -> Result<&Module<'c>> {
        let Unit { bitcode, module, .. } = &self.units[unit];
        match module.get() {
            Some(module) => Ok(module),
            None => {
                let opened = lazy::open(self.context, bitcode).map_err(self.damaged(unit))?;
                Ok(module.get_or_init(|| opened))
            }
        }
    }

    /// A module with every body read.
    pub fn whole(&self, unit: usize) -> Result<&Module<'c>> {
        let module = self.module(unit)?;
        lazy::read_all(module).map_err(self.damaged(unit))?;
        Ok(module)
    }

    pub fn read_body(&self, symbol: Symbol) -> Result<()> {
        lazy::read_body(symbol.value).map_err(self.damaged(symbol.unit))
    }

    /// A module as it now is, for the linker.
    pub fn bitcode(&self, unit: usize) -> Result<Vec<u8>> {
        lazy::thin_bitcode(self.module(unit)?).map_err(self.damaged(unit))
    }

    /// What a global of this unit stands for, unless that is in compiled code.
    pub fn definition(&self, unit: usize, value: Value<'c>) -> Result<Option<Symbol<'c>>> {
        if is_definition(value) {
            return Ok(Some(Symbol { unit, value }));
        }
        let name = value.name();
        let Some(&unit) = self.homes.get(&name) else { return Ok(None) };
        let value = self.module(unit)?.named(&name).filter(|&value| is_definition(value));
        Ok(value.map(|value| Symbol { unit, value }))
    }

    fn damaged(&self, unit: usize) -> impl Fn(String) -> Error {
        let name = &self.units[unit].member.file.name;
        move |why| Diagnostic::new(format!("cannot read {name}: {why}")).help("run `cargo clean`").refused()
    }
}

fn is_definition(global: Value) -> bool {
    !global.is_declaration() && global.linkage() != Linkage::AvailableExternally
}
