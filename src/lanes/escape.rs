//! Whether anything but its own function, and what that calls with it, can reach a local array.

use super::loops::spread;
use crate::llvm::{Op, Place, Value};
use indexmap::IndexSet;
use itertools::Itertools;

/// The pointers that its own function derives from an array, the array included.
pub fn pointers_into(array: Value) -> IndexSet<Value> {
    spread([array], |_, user| user.ty().is_pointer() && !user.is_load())
}

/// LLVM's own analysis gives up after a hundred uses, which an unrolled kernel soon has.
pub fn escapes(array: Value) -> bool {
    let (mut pointers, mut next) = (IndexSet::from([array]), 0);
    while let Some(&pointer) = pointers.get_index(next) {
        for user in pointer.users() {
            match user.op() {
                Some(Op::GetElementPtr | Op::Phi | Op::Select) => _ = pointers.insert(user),
                Some(Op::Load | Op::ICmp) => {}
                Some(Op::Store) if user.operand(0) != pointer => {}
                Some(Op::Call | Op::Invoke) => {
                    let callee = user
                        .called_function()
                        .filter(|f| f.is_defined_function() && f.value_type() == user.called_type());
                    for position in user.arguments().into_iter().positions(|argument| argument == pointer) {
                        let captures = |f: Value| f.number_attribute(Place::Parameter(position), "captures");
                        match callee.and_then(|callee| callee.parameters().get(position).copied()) {
                            _ if user.called_function().and_then(captures) == Some(0) => {}
                            Some(parameter) => _ = pointers.insert(parameter),
                            None => return true,
                        }
                    }
                }
                _ => return true,
            }
        }
        next += 1;
    }
    false
}
