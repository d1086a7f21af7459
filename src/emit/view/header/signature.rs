//! A function's signature in the source's terms: from debug info, or else from what the IR proves.

use super::flow::{follow, is_signed, origins, uses};
use super::spelling::{bare, is_identifier};
use crate::llvm::debug::SourceType::{self, *};
use crate::llvm::{Layout, Place, Type, Value};
use itertools::chain;

pub struct Signature {
    pub result: SourceType,
    pub parameters: Vec<Parameter>,
    /// Whether the types are the source's own.
    pub exact: bool,
}

pub struct Parameter {
    pub ty: SourceType,
    /// It may be empty.
    pub name: String,
    /// Its position in the IR, where it is one parameter there.
    pub position: Option<usize>,
}

/// The signature, or why C cannot have one.
pub fn of(function: Value, layout: Layout) -> Result<Signature, &'static str> {
    if function.convention() != 0 {
        return Err("it does not use C's calling convention");
    }
    let inferred = || inferred(function, layout).ok_or("its types are known only with debug info (-g)");
    declared(function).map_or_else(inferred, Ok)
}

fn declared(function: Value) -> Option<Signature> {
    let mut types = function.source_signature()?.into_iter();
    let (result, records, found) =
        (types.next()?, function.parameter_records(), function.source_parameters());
    let first = found.first().map_or(0, |parameter| parameter.position);
    // Only a scalar is sure to be one parameter in the IR.
    let is_scalar = |ty: &SourceType| match bare(ty) {
        Basic { bits, encoding, .. } => *bits <= 64 && *encoding != COMPLEX,
        ty => matches!(ty, Pointer(_) | Reference(_) | Enum(_)),
    };
    let scalars = types.as_slice().iter().take_while(|ty| is_scalar(ty)).count();
    if scalars == types.len() && scalars != found.len() {
        return None;
    }
    let parameters = types.enumerate().map(|(number, ty)| {
        let name = records.iter().find(|record| record.0 == number).map(|record| record.1.clone());
        let name = name.unwrap_or_default();
        let recorded =
            || Some(found.iter().find(|found| found.number == number && found.name == name)?.position);
        let position = if number < scalars { Some(first + number) } else { recorded() };
        Parameter { ty, name, position }
    });
    Some(Signature { result, parameters: parameters.collect(), exact: true })
}

/// DWARF's encoding of a complex number.
const COMPLEX: u32 = 3;

fn inferred(function: Value, layout: Layout) -> Option<Signature> {
    let mut parameters = Vec::new();
    for (position, argument) in function.parameters().into_iter().enumerate() {
        let has = |name| function.has(Place::Parameter(position), name);
        if is_part_of_struct(function, position) {
            return None;
        }
        let ty = if argument.ty().is_pointer() {
            pointer(argument, layout)?
        } else {
            plain(argument.ty(), layout, has("signext") || !has("zeroext") && is_signed(uses(argument)))?
        };
        let name = Some(argument.name()).filter(|name| is_identifier(name)).unwrap_or_default();
        parameters.push(Parameter { ty, name, position: Some(position) });
    }
    if function.value_type().is_variadic() {
        parameters.push(Parameter { ty: Void, name: String::new(), position: None });
    }
    let origins = origins(function);
    let from_struct = |value: &Value| {
        value.is_load() && value.pointer().is_alloca() && value.pointer().allocated_type().is_struct()
    };
    let has = |name| function.has(Place::Result, name);
    if function.value_type().result().is_vector() && is_by_clang(function)
        || origins.first().is_some_and(from_struct)
    {
        return None;
    }
    let signed = has("signext") || !has("zeroext") && is_signed(origins);
    Some(Signature {
        result: plain(function.value_type().result(), layout, signed)?,
        parameters,
        exact: false,
    })
}

fn is_by_clang(function: Value) -> bool {
    function.has(Place::Function, "stack-protector-buffer-size")
}

/// For a function or a call. Clang promises `noundef` for each scalar, and not for a struct in registers.
fn is_part_of_struct(holder: Value, position: usize) -> bool {
    let has = |name| holder.has(Place::Parameter(position), name);
    let function = if holder.is_call() { holder.function() } else { holder };
    ["byval", "sret", "inalloca", "inreg", "nest"].into_iter().any(has)
        || is_by_clang(function) && !has("noundef")
}

fn plain(ty: Type, layout: Layout, signed: bool) -> Option<SourceType> {
    let basic = |name: &str, encoding, bits| Basic { name: name.into(), encoding, bits };
    Some(match format!("{ty:?}").as_str() {
        "void" => Void,
        "ptr" => Pointer(Void.into()),
        "i1" => basic("bool", 2, 8),
        "half" => basic("_Float16", 4, 16),
        "float" | "double" => basic("?", 4, layout.bits(ty)),
        "x86_fp80" => basic("long double", 4, 128),
        _ if ty.is_integer() => basic("?", if signed { 5 } else { 7 }, ty.width().into()),
        _ if ty.is_vector() && layout.bits(ty.element()) >= 8 && ty.lanes().is_power_of_two() => {
            Vector { element: plain(ty.element(), layout, signed)?.into(), bytes: layout.size(ty) }
        }
        _ => return None,
    })
}

/// A callback if it is called, `void *` if it is written through, and otherwise `const void *`.
fn pointer(argument: Value, layout: Layout) -> Option<SourceType> {
    let mut written = false;
    for (value, user) in follow(argument, true) {
        if user.is_call() && user.callee() == value {
            return callback(user, layout);
        }
        let fills = user.calls_intrinsic(&["llvm.memcpy", "llvm.memmove", "llvm.memset"]);
        written |= user.is_store() && user.pointer() == value || fills && user.operand(0) == value;
    }
    Some(if written { Pointer(Void.into()) } else { readable() })
}

fn callback(call: Value, layout: Layout) -> Option<SourceType> {
    let parameter = |(position, ty): (usize, Type)| match ty {
        _ if is_part_of_struct(call, position) => None,
        _ if ty.is_pointer() => Some(readable()),
        _ => plain(ty, layout, !call.has(Place::Parameter(position), "zeroext")),
    };
    let signature = call.called_type();
    let result = plain(signature.result(), layout, !call.has(Place::Result, "zeroext"));
    let dots = signature.is_variadic().then_some(Some(Void));
    let types = chain!([result], signature.parameters().into_iter().enumerate().map(parameter), dots);
    Some(Pointer(Function(types.collect::<Option<_>>()?).into()))
}

fn readable() -> SourceType {
    Pointer(Qualified("const", Void.into()).into())
}
