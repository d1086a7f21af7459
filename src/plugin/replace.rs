//! Puts a step's result in the place of a call.

use super::constant::Writer;
use super::site::Site;
use super::term::{Object, Operand, Replacement};
use crate::llvm::{Builder, ModuleExt, Type, Value, load};

/// The name of the function in [`Replacement::code`].
pub const TACTIC: &str = "llspec.tactic";

/// Says whether it could: a table cannot hold the address of a local variable. An error is in a tactic's IR.
pub fn apply(site: &Site, replacement: &Replacement) -> Result<bool, String> {
    let writer = Writer { module: site.module, globals: &site.globals };
    let code = replacement
        .code
        .as_ref()
        .map(|(text, operands)| Ok::<_, String>((link(site, text)?, operands)))
        .transpose()?;
    let build = || {
        let tables =
            replacement.stores.iter().map(|store| writer.table(&store.value)).collect::<Option<Vec<_>>>()?;
        let operand = |operand, ty| value(site, &writer, operand, ty);
        let result = replacement.result.as_ref().map(|result| operand(result, site.call.ty()));
        let arguments =
            code.iter().flat_map(|(function, operands)| operands.iter().zip(function.parameters()));
        let arguments =
            arguments.map(|(term, parameter)| operand(term, parameter.ty())).collect::<Option<Vec<_>>>()?;
        Some((tables, result.map_or(Some(None), |result| result.map(Some))?, arguments))
    };
    let built = build().map(|(tables, result, arguments)| {
        let call = as_plain_call(site.call);
        let builder = Builder::before(call);
        let inlined = code.map(|(function, _)| builder.call(function, &arguments));
        for (store, table) in replacement.stores.iter().zip(tables) {
            builder.copy_memory(
                builder.offset(site.bases[store.memory], store.offset),
                table,
                store.value.shape.size as u64,
            );
        }
        match result.or(inlined).filter(|_| call.is_used()) {
            Some(result) => call.replace(result),
            None => call.erase(),
        }
        assert!(inlined.is_none_or(Value::inline), "a tactic's function has nothing that stops inlining");
    });
    if let Some((function, _)) = code {
        function.erase_global();
    }
    Ok(built.is_some())
}

/// What has been evaluated does not throw.
pub fn as_plain_call(call: Value) -> Value {
    if call.is_plain_call() { call } else { call.drop_unwind_edge() }
}

fn value<'c>(
    site: &Site<'_, 'c>,
    writer: &Writer<'_, 'c>,
    operand: &Operand,
    ty: Type<'c>,
) -> Option<Value<'c>> {
    match operand {
        Operand::Argument(position) => {
            Some(site.call.operand(*position)).filter(|argument| argument.ty() == ty)
        }
        Operand::Constant(term) => match term.address() {
            Some((Object::Memory(index), offset)) => {
                Some(Builder::before(site.call).offset(site.bases[index], offset))
            }
            _ => writer.value(ty, term),
        },
    }
}

/// Checks a tactic's function, and adds it to the module.
fn link<'c>(site: &Site<'_, 'c>, text: &str) -> Result<Value<'c>, String> {
    // The line number means nothing to the tactic's author, but the line itself follows.
    let parsed = load::parse(site.module.get_context(), text.as_bytes())
        .map_err(|error| error.split_once("error: ").map_or(&*error, |(_, rest)| rest).to_string())?;
    parsed.set_triple(&site.module.get_triple());
    parsed.set_data_layout(&site.module.get_data_layout());
    parsed.verify().map_err(|error| error.to_string())?;
    if parsed.named(TACTIC).is_none_or(|function| {
        function.value_type().result() != site.call.ty() && !function.value_type().result().is_void()
    }) {
        return Err(format!("its result is not of the type `{:?}`", site.call.ty()));
    }
    load::link(site.module, parsed)?;
    Ok(site.module.named(TACTIC).expect("it was just linked"))
}
