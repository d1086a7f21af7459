//! Tests whether any lane of a long mask is set.

use crate::lanes::shuffle::slice;
use crate::llvm::{Builder, Op, Value};
use crate::target::Target;
use inkwell::IntPredicate::{EQ, NE};

/// LLVM moves a mask of more than 64 lanes into a vector to test it. This joins its parts in mask registers.
pub fn split_test<'c>(target: &Target, test: Value<'c>) -> Option<()> {
    let is_test = test.is_icmp() && matches!(test.int_predicate(), EQ | NE) && test.operand(1).is_null();
    let bits = is_test.then(|| test.operand(0)).filter(|bits| bits.op() == Some(Op::BitCast))?;
    let (mask, word) = (bits.operand(0), bits.ty().integer(64));
    let is_mask = mask.ty().is_vector() && mask.ty().element() == word.integer(1) && bits.ty().is_integer();
    let lanes =
        is_mask.then(|| mask.ty().lanes()).filter(|&n| n > 64 && n % 64 == 0 && target.has("avx512bw"))?;

    let builder = Builder::before(test);
    // Loads in the order of their addresses, which LLVM's own splitting of one does not keep.
    let input = |input: Value<'c>, first: usize| match input.is_load()
        && input.is_simple_access()
        && input.next() == Some(mask)
    {
        true => {
            let element = input.ty().element();
            let at = Builder::before(mask).address(element, input.pointer(), &[word.constant(first as i64)]);
            Builder::before(mask).load(element.vector(64), at, 1)
        }
        false => slice(&builder, input, first..first + 64),
    };
    let parts = (0..lanes).step_by(64).map(|first| match mask.is_icmp() {
        true => {
            builder.icmp(mask.int_predicate(), input(mask.operand(0), first), input(mask.operand(1), first))
        }
        false => input(mask, first),
    });
    let any = builder.cast(Op::BitCast, parts.reduce(|a, b| builder.binary(Op::Or, a, b))?, word);
    test.replace_uses(builder.icmp(test.int_predicate(), any, word.zero()));
    Some(())
}
