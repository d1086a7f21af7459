//! Makes `__builtin_cpu_supports` true for what a variant has. For the rest it still asks the CPU.

use crate::job::Job;
use crate::llvm::{Builder, Layout, Op, Value, supports};
use crate::plan::pointers::{self, FEATURE_WORDS};
use crate::target::{Arch, Target};
use inkwell::module::Module;

pub fn fold<'c>(job: &Job, module: &Module<'c>, target: &Target, functions: &[Value<'c>]) {
    if FEATURE_WORDS.iter().all(|(name, ..)| module.get_global(name).is_none()) {
        return;
    }
    let mut known = if job.platform.arch == Arch::X86_64 { supports::x86_64() } else { supports::aarch64() };
    known.retain(|(name, _)| match name.starts_with("x86-64") {
        true => target.covers(&job.platform.target(name, "")),
        false => target.has(name),
    });
    for load in functions.iter().flat_map(|function| function.instructions()) {
        let Some(first) = first_bit(Layout::of(module), load) else { continue };
        let bits = known.iter().filter_map(|&(_, bit)| u64::from(bit).checked_sub(first));
        let mask = bits.filter(|&bit| bit < load.ty().width().into()).fold(0, |mask, bit| mask | 1 << bit);
        let word = Builder::before(load).insert(load.duplicate());
        load.replace(Builder::before(load).binary(Op::Or, word, word.ty().constant(mask)));
    }
}

/// If this loads a word of features, the number of the first.
fn first_bit(layout: Layout, load: Value) -> Option<u64> {
    let &(_, start, first) = pointers::feature_words(load)?;
    let offset = if load.pointer().is_address() { pointers::offset(layout, load.pointer())? } else { 0 };
    Some(first + 8 * offset.checked_sub(start)?)
}
