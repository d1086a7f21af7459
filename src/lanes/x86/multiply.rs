//! One instruction multiplies the low halves of 64-bit lanes. The optimizer drops the masks that show such a
//! product, wherever it can prove them needless, and the code generator then takes three multiplications.

use crate::lanes::{bound, marker};
use crate::llvm::{Builder, ModuleExt, Op, Value};
use inkwell::module::Module;

const PREFIX: &str = "llspec.multiply.";

/// Makes each such product a call that the optimizer cannot look into.
pub fn hide(module: &Module) {
    for product in module.functions().into_iter().flat_map(Value::instructions) {
        let ty = product.ty();
        let is_shift =
            |factor: Value| factor.element(0).and_then(Value::unsigned).is_some_and(|n| n.count_ones() < 3);
        let is_narrow = |factor: Value| {
            !(factor.is_constant() && is_shift(factor)) && bound::fits(factor, product, 32, false)
        };
        let is_wide = product.op() == Some(Op::Mul) && ty.is_vector() && ty.element().width() == 64;
        if is_wide && product.operands().all(is_narrow) {
            low_half(product);
            let function = marker::opaque(module, &format!("{PREFIX}{}", ty.lanes()), ty, 2);
            product
                .replace(Builder::before(product).call(function, &[product.operand(0), product.operand(1)]));
        }
    }
}

pub fn reveal(module: &Module) {
    for function in module.functions().into_iter().filter(|function| function.name().starts_with(PREFIX)) {
        for call in function.users() {
            let builder = Builder::before(call);
            let low_half = builder.splat(call.ty().element().constant(u32::MAX.into()), call.ty().lanes());
            let [a, b] = [0, 1].map(|position| builder.binary(Op::And, call.operand(position), low_half));
            call.replace(builder.binary(Op::Mul, a, b));
        }
        function.erase_global();
    }
}

/// Where the lanes have 32 bits before and after, their own product saves widening and packing them.
fn low_half(product: Value) {
    let narrow = product.ty().integer(32).vector(product.ty().lanes());
    let is_widened = |factor: Value| factor.is_constant() || factor.op() == Some(Op::ZExt);
    let is_low = |user: &Value| user.op() == Some(Op::Trunc) && user.ty() == narrow;
    for low in product.users().into_iter().filter(is_low).filter(|_| product.operands().all(is_widened)) {
        let builder = Builder::before(low);
        let [a, b] = [0, 1].map(|position| builder.resize(product.operand(position), narrow, false));
        low.replace_uses(builder.binary(Op::Mul, a, b));
    }
}
