//! Follows values through a function, to learn what their types were.

use crate::llvm::{Op, Value};
use std::collections::HashSet;

/// Each use of a value, through local variables and calls, and perhaps through address arithmetic.
pub fn follow(start: Value, offsets: bool) -> Vec<(Value, Value)> {
    let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![start]);
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        pending.extend(value.homes().into_iter().flat_map(Value::users).filter(|user| user.is_load()));
        for user in value.users() {
            found.push((value, user));
            if user.is_phi() || offsets && user.is_address() {
                pending.push(user);
            } else if let Some(callee) = user.called_function() {
                let pairs = user.arguments().into_iter().zip(callee.parameters());
                pending.extend(pairs.filter(|pair| pair.0 == value).map(|pair| pair.1));
            }
        }
    }
    found
}

pub fn uses(value: Value) -> Vec<Value> {
    follow(value, false).into_iter().map(|(_, user)| user).collect()
}

/// The values that a function's result is copied from, nearest first.
pub fn origins(function: Value) -> Vec<Value> {
    let mut found: indexmap::IndexSet<Value> = returned(function).into_iter().collect();
    let mut next = 0;
    while let Some(&value) = found.get_index(next) {
        next += 1;
        match value.op() {
            Some(Op::Phi | Op::Select) => found.extend(value.operands().filter(|o| o.ty() == value.ty())),
            Some(Op::Load) => {
                let mut home = value.pointer();
                while home.is_address() {
                    home = home.operand(0);
                }
                found.extend(stored_in(home));
            }
            _ => found.extend(value.called_function().into_iter().flat_map(returned)),
        }
    }
    found.into_iter().collect()
}

fn returned(function: Value) -> Vec<Value> {
    let ends = function.blocks().into_iter().map(|block| block.terminator());
    ends.filter(|end| end.op() == Some(Op::Return)).flat_map(Value::operands).collect()
}

/// What is stored in a local variable, or in its elements.
fn stored_in(home: Value) -> Vec<Value> {
    let uses = if home.is_alloca() { follow(home, true) } else { Vec::new() };
    uses.into_iter()
        .filter(|&(to, user)| user.is_store() && user.pointer() == to)
        .map(|u| u.1.operand(0))
        .collect()
}

/// IR types have no sign, but the first operation that depends on it tells what the source meant.
pub fn is_signed(operations: Vec<Value>) -> bool {
    let tell = |value: &Value| match value.op()? {
        Op::SExt | Op::SDiv | Op::SRem | Op::AShr | Op::SIToFP | Op::FPToSI => Some(true),
        Op::UDiv | Op::URem | Op::LShr | Op::UIToFP | Op::FPToUI => Some(false),
        Op::Add | Op::Sub | Op::Mul => Some(value.has_no_signed_wrap()),
        Op::ICmp => match format!("{:?}", value.int_predicate()).as_bytes()[0] {
            b'S' => Some(true),
            b'U' => Some(false),
            _ => None,
        },
        _ => None,
    };
    let negative = operations.iter().any(|value| value.signed().is_some_and(|n| (-4096..0).contains(&n)));
    let by_default =
        || negative || !operations.iter().any(|value| matches!(value.op(), Some(Op::Xor | Op::Shl)));
    operations.iter().find_map(tell).unwrap_or_else(by_default)
}
