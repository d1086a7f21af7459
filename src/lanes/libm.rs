//! The functions of C's library that are an instruction or two, except for arguments on which they may set `errno`.

use crate::llvm::{Builder, Op, Place, Type, Value};
use inkwell::FloatPredicate::{OLT, UGE};

#[derive(Clone, Copy)]
pub enum Libm {
    SquareRoot,
    /// Rounds to an integer type, as this intrinsic rounds.
    Integer(&'static str),
}

impl Libm {
    pub fn of(call: Value) -> Option<Self> {
        let callee = call.is_plain_call().then(|| call.called_function())?.filter(|f| f.is_declaration())?;
        let [argument] = call.called_type().parameters()[..] else { return None };
        let is_builtin = !["nobuiltin", "strictfp"].iter().any(|name| call.call_has(Place::Function, name));
        let is_long = call.ty().is_integer() && call.ty().width() >= 32;
        let name = callee.name();
        // The intrinsic for a square root never sets `errno`.
        let name = if callee.is_intrinsic() {
            name.split('.').nth(1).filter(|&name| name != "sqrt")?
        } else {
            name.strip_suffix('f').unwrap_or(&name)
        };
        match name {
            _ if !is_builtin || ![argument.float(), argument.double()].contains(&argument) => None,
            "sqrt" if call.ty() == argument => Some(Self::SquareRoot),
            "lrint" | "llrint" if is_long => Some(Self::Integer("llvm.rint")),
            "lround" | "llround" if is_long => Some(Self::Integer("llvm.round")),
            _ => None,
        }
    }

    /// The result for a number or a vector of them, and where that is left to the library.
    pub fn apply<'c>(self, builder: &Builder<'c>, call: Value<'c>, number: Value<'c>) -> [Value<'c>; 2] {
        let ty = number.ty();
        let of = |name| builder.intrinsic(name, &[ty], &[number]);
        let like = |scalar: Type<'c>| if ty.is_vector() { scalar.vector(ty.lanes()) } else { scalar };
        match self {
            Self::SquareRoot => [of("llvm.sqrt"), builder.fcmp(OLT, number, ty.zero())],
            Self::Integer(rounding) => {
                // Vectors convert well only to 32 bits.
                let ints = like(ty.integer(32));
                let limit = builder.cast(Op::SIToFP, ty.integer(32).constant(i32::MAX.into()), ty.scalar());
                let limit = if ty.is_vector() { builder.splat(limit, ty.lanes()) } else { limit };
                let result =
                    builder.resize(builder.cast(Op::FPToSI, of(rounding), ints), like(call.ty()), true);
                [result, builder.fcmp(UGE, of("llvm.fabs"), limit)]
            }
        }
    }
}
