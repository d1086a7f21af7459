//! Names the instances.

use super::{Index, IndexKind, IndexValue, Role, entries, is_exported, is_kept};
use crate::diagnostic::Result;
use crate::llvm::{ModuleExt, Value};
use crate::marks;
use crate::target::Variant;
use inkwell::module::{Linkage, Module};

/// An instance's symbol, and whether other objects can call it.
pub fn of(
    module: &Module,
    variant: &Variant,
    function: Value,
    values: &[Option<IndexValue>],
    role: &Role,
) -> Result<(String, bool)> {
    // A symbol still demangles with a suffix after a dot. That of a marked C++ function is public.
    let is_rust = rustc_demangle::try_demangle(&function.name()).is_ok();
    let separator =
        if is_rust || *role == Role::Reached && function.name().starts_with("_Z") { '.' } else { '_' };
    let plain = format!("{}{separator}{}", function.name(), variant.name);
    let mut symbol = format!("{plain}{}", suffix(variant, &marks::indexes(function), values));
    let exported = is_kept(function)
        && symbol == plain
        && is_exported(function)
        && function.linkage() == Linkage::External;
    match module.named(&symbol) {
        _ if *role == Role::Overridden(symbol.clone()) => {}
        // The input may call a variant by its name.
        Some(declared) if exported && declared.is_function() && declared.is_declaration() => {}
        Some(_) if exported => return Err(entries::taken(&symbol, function)),
        Some(_) => symbol += ".clone",
        None => {}
    }
    Ok((symbol, exported))
}

/// What tells an instance from the variant's plain `f_x8`, such as `.lanes4.rounds20`.
fn suffix(variant: &Variant, indexes: &[Index], values: &[Option<IndexValue>]) -> String {
    let lanes = indexes.iter().zip(values).filter(|(index, _)| index.kind == IndexKind::Lanes);
    let at_own_lanes =
        lanes.into_iter().all(|(_, value)| *value == Some(IndexValue::Integer(variant.lanes.into())));
    let part = |(index, value): (&Index, &Option<IndexValue>)| match (&index.kind, value.as_ref()?) {
        (IndexKind::Lanes, _) if at_own_lanes => None,
        (IndexKind::Named(name), IndexValue::Integer(number)) => {
            Some(format!(".{name}{number}").replace('-', "_"))
        }
        (_, IndexValue::Integer(number)) => Some(format!(".lanes{number}").replace('-', "_")),
        (_, IndexValue::Function(symbol)) => Some(format!(".{symbol}")),
    };
    indexes.iter().zip(values).filter_map(part).collect()
}
