//! Reads the inputs and links them into one module, with every mark as an attribute.

pub mod assembly;
mod kind;
mod statics;
mod triple;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Value, load};
use crate::marks;
use crate::output::File;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{TargetData, TargetTriple};
use inkwell::values::AnyValue;
use itertools::Itertools;
pub use kind::coroutine_advice;

/// Parses, verifies and links the inputs. Also returns what the user should know about them.
pub fn read<'ctx>(context: &'ctx Context, inputs: &[File]) -> Result<(Module<'ctx>, Vec<Diagnostic>)> {
    let mut warnings = Vec::new();
    let mut shared = marks::Shared::default();
    let mut modules = Vec::new();
    for input in inputs {
        let module = parse(context, input).map_err(|mut error| {
            error.diagnostic.help = error.diagnostic.help.take().or_else(|| coroutine_advice(input));
            error
        })?;
        marks::normalize(&module)?;
        shared.collect(&module);
        warnings.extend(already_vectorized(&module, &input.name));
        modules.push(module);
    }
    statics::separate(&modules)?;
    let mut modules = modules.into_iter();
    let module = modules.next().ok_or_else(|| Diagnostic::new("there is no input").usage())?;
    modules.try_for_each(|other| link(&module, other))?;
    shared.restore(&module)?;
    // The identifier is printed in the IR, and an input's path depends on the folder.
    module.set_name("llspec");
    Ok((module, warnings))
}

fn parse<'ctx>(context: &'ctx Context, file: &File) -> Result<Module<'ctx>> {
    let bytes = file.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file.bytes);
    if let Some(diagnostic) = kind::unfit(&file.name, bytes) {
        return Err(diagnostic.refused());
    }
    let parse =
        |bytes: &[u8]| load::parse(context, bytes).map_err(|why| kind::unreadable(file, &why).refused());
    let mut module = parse(bytes)?;
    let triple = triple::of(&module);
    if module.get_data_layout().as_str().is_empty() {
        let layout = triple::layout(&triple)?;
        if !kind::is_bitcode(bytes) {
            // The parser takes the alignments that the text leaves out from the layout.
            module = parse(&[format!("target datalayout = \"{layout}\" ").as_bytes(), bytes].concat())?;
        }
        module.set_data_layout(&TargetData::create(&layout).get_data_layout());
    }
    module.set_triple(&TargetTriple::create(&triple));
    module.set_name(&file.name);
    module.verify().map_err(|why| {
        let why = why.to_string_lossy().lines().take(4).join("\n");
        Diagnostic::new(format!("{} is not valid LLVM IR: {why}", file.name)).refused()
    })?;
    Ok(module)
}

fn link<'ctx>(first: &Module<'ctx>, module: Module<'ctx>) -> Result<()> {
    let [first_name, name] = [first, &module].map(|input| input.get_name().to_string_lossy().into_owned());
    let (ours, theirs) = (triple::of(first), triple::of(&module));
    if !triple::compatible(&ours, &theirs) {
        let message = format!("{first_name} was compiled for {ours}, but {name} for {theirs}");
        return Err(Diagnostic::new(message).help("compile every input with the same --target").refused());
    }
    load::link(first, module).map_err(|why| {
        match why.split('\'').nth(1).filter(|_| why.contains("multiply defined")) {
            Some(symbol) => {
                let symbol = crate::symbol::readable(symbol);
                Diagnostic::new(format!("`{symbol}` is defined twice: in {name}, and in an earlier input"))
                    .help("give each file once, and make one of the definitions static or rename it")
            }
            None => Diagnostic::new(format!("{name} does not link with the inputs before it: {why}"))
                .help("compile every input with the same flags"),
        }
        .refused()
    })
}

/// Loops that were vectorized for the baseline keep its narrow vectors in every variant.
fn already_vectorized(module: &Module, name: &str) -> Option<Diagnostic> {
    let vectorized = |function: &Value| {
        function.blocks().iter().any(|b| b.terminator().has_loop_note("llvm.loop.isvectorized"))
    };
    let function = module
        .functions()
        .into_iter()
        .filter(vectorized)
        .min_by_key(|&function| marks::mark(function).is_none())?;
    let flags = match is_from_rustc(module) {
        true => "`-O -Clinker-plugin-lto`",
        false => "`-O2 -Xclang -disable-llvm-passes` or `-O2 -flto=thin`",
    };
    Some(
        Diagnostic::new(format!(
            "{name} was already vectorized, so its variants may be several times slower"
        ))
        .function(&function.name())
        .at(marks::location(function))
        .help(format!("compile it with {flags}")),
    )
}

fn is_from_rustc(module: &Module) -> bool {
    let producers = module.get_global_metadata("llvm.ident");
    producers.iter().any(|producer| producer.print_to_string().to_string_lossy().contains("rustc"))
}
