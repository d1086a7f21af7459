//! Adds a check wherever code could touch memory that is not its own, or learn an address.

use super::{hooks, window};
use crate::llvm::{Builder, Layout, ModuleExt, Op, Value};
use inkwell::module::{Linkage, Module};

/// How many additions and subtractions may lie between two addresses and their difference.
const DEPTH: usize = 4;

struct Checks<'a, 'c>(&'a Module<'c>);

pub fn insert(module: &Module) {
    module.globals().into_iter().for_each(Value::expand_constant_users);
    let checked =
        module.functions().into_iter().filter(|function| !function.name().starts_with("llspec.check"));
    for instruction in checked.flat_map(Value::instructions).collect::<Vec<_>>() {
        Checks(module).instruction(instruction);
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
        self.0.named(name).expect("the prelude has it")
    }

    fn instruction(&self, instruction: Value<'c>) {
        let long = instruction.ty().integer(64);
        let outside = || {
            instruction
                .called_function()
                .is_some_and(|callee| callee.is_declaration() && !callee.name().starts_with("llspec."))
        };
        match instruction.op() {
            _ if instruction.is_simple_access() => {
                let size =
                    long.constant(Layout::of(self.0).bits(instruction.accessed_type()).div_ceil(8) as i64);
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
            Some(Op::PtrToInt | Op::PtrToAddr) => self.follow(instruction.operand(0), instruction, 0),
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

    /// Follows an integer that holds an address. It may be stored, become a pointer again, or have another
    /// address taken from it. Any other use could make the result depend on where things are.
    fn follow(&self, pointer: Value<'c>, integer: Value<'c>, depth: usize) {
        for user in integer.users() {
            let linear = terms(user).is_some() && depth < DEPTH;
            match addresses(user, DEPTH)[..] {
                _ if matches!(user.op(), Some(Op::Store | Op::IntToPtr)) && integer.ty().width() == 64 => {}
                [(a, true), (b, false)] | [(a, false), (b, true)] if linear && [a, b].contains(&pointer) => {
                    self.compare(user, a, b)
                }
                _ if linear => self.follow(pointer, user, depth + 1),
                _ => drop(Builder::before(integer).call(self.named("llspec.hook.address"), &[pointer])),
            }
        }
    }
}

/// For a sum, a difference or a complement, whether each operand is added.
fn terms(value: Value) -> Option<&'static [bool]> {
    match value.op()? {
        Op::Add => Some(&[true, true]),
        Op::Sub => Some(&[true, false]),
        Op::Xor if value.operand(1).signed() == Some(-1) => Some(&[false]),
        _ => None,
    }
}

/// The pointers whose addresses an integer adds or subtracts.
fn addresses(value: Value, depth: usize) -> Vec<(Value, bool)> {
    if matches!(value.op(), Some(Op::PtrToInt | Op::PtrToAddr)) {
        return vec![(value.operand(0), true)];
    }
    let operands = value.operands().zip(terms(value).filter(|_| depth > 0).unwrap_or_default());
    let inner = operands.flat_map(|(operand, &added)| {
        addresses(operand, depth - 1).into_iter().map(move |(pointer, sign)| (pointer, sign == added))
    });
    inner.collect()
}
