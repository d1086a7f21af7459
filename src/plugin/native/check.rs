//! Adds a check wherever code could touch memory that is not its own, or learn an address.

use super::{hooks, window};
use crate::llvm::{Builder, Layout, ModuleExt, Op, Value};
use inkwell::module::{Linkage, Module};
use std::collections::HashMap;

/// For each integer that holds an address, how many times it does: 1, or -1 for one that is subtracted.
type Weights<'c> = HashMap<Value<'c>, i32>;

struct Checks<'a, 'c> {
    module: &'a Module<'c>,
    weights: Weights<'c>,
}

pub fn insert(module: &Module) {
    module.globals().into_iter().for_each(Value::expand_constant_users);
    let checked =
        module.functions().into_iter().filter(|function| !function.name().starts_with("llspec.check"));
    for function in checked {
        let instructions = function.instructions();
        let checks = Checks { module, weights: weights(&instructions) };
        for instruction in instructions {
            checks.integers(instruction);
            checks.pointers(instruction);
        }
    }
}

/// Gives the hooks their addresses, and each listed variable that may not be touched a made-up one.
pub fn bind<'c>(module: &Module<'c>, listed: &[Value<'c>]) {
    let hooks = hooks::addresses()
        .into_iter()
        .filter_map(|(name, address)| Some((module.named(&format!("llspec.hook.{name}"))?, address)));
    let variables =
        listed.iter().enumerate().filter(|(_, global)| global.is_variable() && global.is_declaration());
    for (global, address) in hooks.chain(variables.map(|(index, &global)| (global, window::forbidden(index))))
    {
        global.replace_uses(global.ty().integer(64).constant(address as i64).as_pointer(global.ty()));
    }
    for check in module.functions().into_iter().filter(|function| function.name().starts_with("llspec.check"))
    {
        check.set_linkage(Linkage::Internal);
    }
}

/// Whether a pointer is known to be into the run's own stack or constants.
fn is_own(pointer: Value) -> bool {
    let origin = pointer.origin();
    origin.is_alloca() || origin.is_null() || origin.is_global() && !origin.is_declaration()
}

impl<'c> Checks<'_, 'c> {
    fn named(&self, name: &str) -> Value<'c> {
        self.module.named(name).expect("the prelude has it")
    }

    fn pointers(&self, instruction: Value<'c>) {
        let long = instruction.ty().integer(64);
        let outside = || {
            instruction
                .called_function()
                .is_some_and(|callee| callee.is_declaration() && !callee.name().starts_with("llspec."))
        };
        match instruction.op() {
            _ if instruction.is_simple_access() => {
                let size = long
                    .constant(Layout::of(self.module).bits(instruction.accessed_type()).div_ceil(8) as i64);
                let hook = if instruction.is_store() { "write" } else { "read" };
                self.redirect(instruction, instruction.is_store().into(), hook, size);
                instruction.set_alignment(1);
            }
            _ if instruction.calls_intrinsic(&["llvm.memcpy", "llvm.memmove", "llvm.memset"]) => {
                let size = Builder::before(instruction).resize(instruction.operand(2), long, false);
                instruction.clear_call_attributes();
                self.redirect(instruction, 1, "read", size);
                self.redirect(instruction, 0, "write", size);
            }
            _ if instruction.is_access() => {
                self.redirect(instruction, instruction.is_store().into(), "foreign", long.zero())
            }
            Some(Op::AtomicRMW | Op::AtomicCmpXchg) => self.redirect(instruction, 0, "foreign", long.zero()),
            Some(Op::Call) if outside() && !instruction.callee().is_intrinsic() => {
                (0..instruction.argument_count())
                    .for_each(|position| self.redirect(instruction, position, "foreign", long.zero()));
            }
            Some(Op::ICmp) if instruction.operand(0).ty().is_pointer() => {
                self.compare(instruction, instruction.operand(0), instruction.operand(1))
            }
            _ => {}
        }
    }

    /// Sends a pointer operand through a hook, unless it turns out to be the run's own.
    fn redirect(&self, instruction: Value<'c>, position: usize, hook: &str, size: Value<'c>) {
        let pointer = instruction.operand(position);
        if pointer.ty() == pointer.ty().pointer() && !is_own(pointer) {
            let arguments = [self.named(&format!("llspec.hook.{hook}")), pointer, size];
            instruction.set_operand(
                position,
                Builder::before(instruction).call(self.named("llspec.check"), &arguments),
            );
        }
    }

    fn compare(&self, before: Value<'c>, a: Value<'c>, b: Value<'c>) {
        if a.origin() != b.origin() && !(is_own(a) && is_own(b)) {
            Builder::before(before).call(self.named("llspec.check.compare"), &[a, b]);
        }
    }

    /// An integer that holds an address may be moved, stored, or set against another address. Any other use
    /// could make the result depend on where things are.
    fn integers(&self, user: Value<'c>) {
        let weight = |value| self.weights.get(&value).copied().unwrap_or(0);
        let held: Vec<_> = user.operands().filter(|&operand| weight(operand) != 0).collect();
        let pointer = |builder: &Builder<'c>, integer: Value<'c>| {
            let address = if weight(integer) < 0 { builder.not(integer) } else { integer };
            builder.cast(Op::IntToPtr, address, integer.ty().pointer())
        };
        // Rust's enums put an address and a number in one field, so a merge may also take plain numbers.
        let is_merge = || merged(user).is_some() && held.iter().all(|&one| weight(one) == weight(user));
        let is_sum =
            sum(user, &self.weights) == Some(weight(user)) && held.iter().all(|&one| weight(one).abs() == 1);
        let is_comparison = user.is_icmp() && user.operands().all(|one| weight(one) == 1 || one.is_null());
        if held.is_empty()
            || is_merge()
            || matches!(user.op(), Some(Op::Store | Op::IntToPtr))
            || is_sum && weight(user).abs() == 1
        {
            return;
        }
        if is_comparison || is_sum && weight(user) == 0 {
            let builder = Builder::before(user);
            return self.compare(
                user,
                pointer(&builder, user.operand(0)),
                pointer(&builder, user.operand(1)),
            );
        }
        for (position, integer) in user.operands().enumerate().filter(|(_, operand)| held.contains(operand)) {
            let builder =
                Builder::before(if user.is_phi() { user.incoming()[position].1.terminator() } else { user });
            builder.call(self.named("llspec.hook.address"), &[pointer(&builder, integer)]);
        }
    }
}

/// A guess, which [`Checks::integers`] then confirms at each use.
fn weights<'c>(instructions: &[Value<'c>]) -> Weights<'c> {
    let mut weights = Weights::new();
    // Each round carries an address around one more loop.
    for _ in 0..4 {
        for &instruction in instructions {
            let first = |all: Vec<Value>| all.iter().find_map(|one| weights.get(one).copied());
            let cast = matches!(instruction.op(), Some(Op::PtrToInt | Op::PtrToAddr)).then_some(1);
            match cast.or_else(|| sum(instruction, &weights)).or_else(|| first(merged(instruction)?)) {
                Some(0) | None => weights.remove(&instruction),
                Some(weight) => weights.insert(instruction, weight),
            };
        }
    }
    weights
}

/// The weight of a sum, a difference or a complement.
fn sum(value: Value, weights: &Weights) -> Option<i32> {
    let weight = |position| weights.get(&value.operand(position)).map_or(0, |weight| weight.signum());
    match value.op()? {
        Op::Add => Some(weight(0) + weight(1)),
        Op::Sub => Some(weight(0) - weight(1)),
        Op::Xor if value.operand(1).signed() == Some(-1) => Some(-weight(0)),
        _ => None,
    }
}

/// The values that a phi, a select or a freeze passes on.
fn merged(value: Value) -> Option<Vec<Value>> {
    let conditions = usize::from(value.op()? == Op::Select);
    matches!(value.op()?, Op::Phi | Op::Select | Op::Freeze)
        .then(|| value.operands().skip(conditions).collect())
}
