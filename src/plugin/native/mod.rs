//! Compiles functions of the module for this machine, and runs them.
//!
//! The code is the target's IR with checks added, so it computes what the target would or stops. It reaches
//! its own stack, heap and constants directly. Everything else has a made-up address, which a check either
//! redirects to a [`window`] on an argument's memory or refuses.

mod check;
mod hooks;
mod library;
mod prepare;
mod run;
mod window;

pub use library::is_rust_allocator;

use super::contain::encode;
use super::term::Global;
use crate::llvm::dynamic::Image;
use crate::llvm::{Builder, Layout, Machine, ModuleExt, Type, Value, load, subtarget};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::targets::{CodeModel, FileType, TargetMachine};
use std::collections::HashMap;

/// In a [`Slice`], the array that lists the globals in the order of their numbers.
pub const TABLE: &str = "llspec.globals";

/// The part of a module that a call can reach.
pub struct Slice {
    bitcode: Vec<u8>,
    /// The functions to make callable, by number.
    entries: Vec<usize>,
    pub hash: blake3::Hash,
}

impl Slice {
    pub fn new(bitcode: Vec<u8>, globals: &[Global]) -> Self {
        let is_entry = |&index: &usize| matches!(globals[index], Global::Function(Some(_)));
        let entries: Vec<_> = (0..globals.len()).filter(is_entry).collect();
        Self {
            hash: blake3::Hasher::new().update(&encode(&entries)).update(&bitcode).finalize(),
            bitcode,
            entries,
        }
    }
}

/// A [`Slice`] as native code.
pub struct Program {
    /// The same code twice. What differs between their results is an address.
    images: [Image; 2],
    /// For each entry's number, the place of its thunk in the images' tables.
    thunks: HashMap<usize, usize>,
    /// What to say at each place where the code stops.
    stops: Vec<String>,
}

impl Program {
    /// An error is worded to follow the function's name.
    pub fn compile(slice: &Slice) -> Result<Self, String> {
        let failed = |error: String| format!("cannot be compiled for this machine: {error}");
        subtarget::initialize();
        let context = Context::create();
        let module = Module::from_bitcode(&context, &slice.bitcode);
        let table = module.named(TABLE).expect("a slice has a table");
        let host = TargetMachine::get_default_triple();
        let machine = Machine::new(&host.as_str().to_string_lossy(), "", "", CodeModel::Small)
            .map_err(|error| failed(error.to_string()))?;
        let target = prepare::retarget(&module, &host).map_err(failed)?;
        let prelude = load::parse(&context, include_bytes!("prelude.ll")).expect("the prelude parses");
        prelude.set_triple(&host);
        prelude.set_data_layout(&module.get_data_layout());
        load::link(&module, prelude).map_err(failed)?;
        let stops = prepare::isolate(&module, &listed(table), target).map_err(failed)?;

        let mut addresses = listed(table);
        let thunks = slice.entries.iter().map(|&entry| {
            addresses.push(thunk(&module, addresses[entry]));
            (entry, addresses.len() - 1)
        });
        let thunks = thunks.collect();
        addresses.push(table.ty().zero());
        table.set_initializer(None);
        table.erase_global();
        let contents = addresses[0].ty().array(addresses.len() as u64).aggregate(&addresses);
        let table = module.new_variable(TABLE, contents.ty());
        table.set_initializer(Some(contents));

        // Checks keep a variable in memory, so whatever can be in registers gets there first.
        machine.run(&module, "cgscc(inline,function(sroa,early-cse,simplifycfg))");
        check::insert(&module);
        check::bind(&module, &listed(table));
        module.verify().map_err(|error| failed(error.to_string()))?;
        machine.optimize(&module, false);
        let object = machine.emit(&module, FileType::Object).map_err(|error| failed(error.to_string()))?;
        let link = || Image::link(&object, c"llspec.globals").map_err(failed);
        Ok(Self { images: [link()?, link()?], thunks, stops })
    }
}

fn listed(table: Value) -> Vec<Value> {
    table.initializer().expect("a table has contents").operands().collect()
}

/// A function that calls this one with the arguments in one buffer, and puts the result in another.
fn thunk<'c>(module: &Module<'c>, function: Value<'c>) -> Value<'c> {
    let (layout, pointer) = (Layout::of(module), function.ty());
    let thunk = module.new_function("", pointer.void().function(&[pointer; 2], false));
    thunk.set_linkage(Linkage::Internal);
    let (builder, buffers, mut offset) = (Builder::at_end(thunk.add_block("")), thunk.parameters(), 0);
    let load = |ty: Type<'c>| {
        let argument = builder.load(ty, builder.offset(buffers[0], offset), 1);
        offset += layout.size(ty) as i64;
        argument
    };
    let arguments: Vec<_> = function.value_type().parameters().into_iter().map(load).collect();
    let result = builder.call(function, &arguments);
    if !result.ty().is_void() {
        builder.store(result, buffers[1], 1);
    }
    builder.ret(None);
    thunk
}
