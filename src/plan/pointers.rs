//! Where a pointer comes from. The IR may still keep its variables in stack slots.

use crate::llvm::{Layout, Op, Value};
use indexmap::IndexSet;

/// How many values one search looks through. Those that it has not opened count as its results.
const SEARCHED: usize = 256;

/// The variables that `__builtin_cpu_supports` reads: the byte at which each one's features start, and the
/// number of the first.
pub const FEATURE_WORDS: [(&str, u64, u64); 3] =
    [("__cpu_model", 12, 0), ("__cpu_features2", 0, 32), ("__aarch64_cpu_features", 0, 0)];

/// A load of a callee from a constant table.
pub struct TableRead<'c> {
    pub load: Value<'c>,
    pub table: Value<'c>,
}

/// The loads that give a call its callee, if each may read another table in place of its own: it is sure
/// to read that one table, and what it reads is only ever called or compared with null.
pub fn table_reads<'c>(call: Value<'c>) -> Option<Vec<TableRead<'c>>> {
    let read = |load: Value<'c>| {
        let address = (load.is_load() && load.is_simple_access()).then(|| load.pointer())?;
        let [table] = search(address, |value| offset_from(value).or_else(|| copied_from(value)))[..] else {
            return None;
        };
        (is_table(table) && is_only_called(load)).then_some(TableRead { load, table })
    };
    search(call.callee(), copied_from).into_iter().map(read).collect()
}

/// The values that a callee is likely to be, also looking back through the callers of a local function.
pub fn origins(callee: Value) -> Vec<Value> {
    search(callee, |value| copied_from(value).or_else(|| passed_as(value)))
}

/// The objects that an address is likely to be in.
pub fn objects(address: Value) -> Vec<Value> {
    search(address, |value| offset_from(value).or_else(|| copied_from(value)).or_else(|| passed_as(value)))
}

/// Whether it is a variable that always holds its initializer.
pub fn is_table(value: Value) -> bool {
    value.is_variable()
        && value.is_read_only()
        && value.initializer().is_some()
        && !(value.is_replaceable() || value.is_thread_local() || value.is_externally_initialized())
}

/// The row of [`FEATURE_WORDS`] that an instruction reads from.
pub fn feature_words(load: Value) -> Option<&'static (&'static str, u64, u64)> {
    let address =
        (load.is_load() && load.ty().is_integer() && load.ty().width() <= 64).then(|| load.pointer())?;
    let variable = Some(if address.is_address() { address.operand(0) } else { address });
    let name = variable.filter(|variable| variable.is_variable())?.name();
    FEATURE_WORDS.iter().find(|row| row.0 == name)
}

/// The bytes that a `getelementptr` adds, if they are constant.
pub fn offset(layout: Layout, address: Value) -> Option<u64> {
    let (mut ty, mut bytes) = (address.indexed_type(), 0u64);
    for (depth, index) in address.operands().skip(1).enumerate() {
        let index = index.unsigned().filter(|_| !ty.is_scalable())?;
        if depth > 0 && ty.is_struct() {
            bytes = bytes.checked_add(layout.offset(ty, index as usize))?;
            ty = ty.members()[index as usize];
        } else {
            ty = if depth > 0 { ty.element() } else { ty };
            bytes = bytes.checked_add(index.checked_mul(layout.size(ty))?)?;
        }
    }
    Some(bytes)
}

/// The values, other than null, at which going back by `step` ends.
fn search<'c>(start: Value<'c>, step: impl Fn(Value<'c>) -> Option<Vec<Value<'c>>>) -> Vec<Value<'c>> {
    let (mut seen, mut ends) = (IndexSet::from([start]), Vec::new());
    let mut next = 0;
    while let Some(&value) = seen.get_index(next) {
        match (seen.len() < SEARCHED).then(|| step(value)).flatten() {
            Some(earlier) => seen.extend(earlier),
            None => ends.extend((!value.is_null()).then_some(value)),
        }
        next += 1;
    }
    ends
}

fn copied_from(value: Value) -> Option<Vec<Value>> {
    match value.op()? {
        Op::Phi => Some(value.operands().collect()),
        Op::Select => Some(value.operands().skip(1).collect()),
        Op::Load => {
            Some(accesses(value.pointer())?.iter().filter(|i| i.is_store()).map(|i| i.operand(0)).collect())
        }
        _ => None,
    }
}

fn offset_from(value: Value) -> Option<Vec<Value>> {
    value.is_address().then(|| vec![value.operand(0)])
}

fn passed_as<'c>(value: Value<'c>) -> Option<Vec<Value<'c>>> {
    let function = value.is_argument().then(|| value.argument_of())?;
    let position = function.parameters().iter().position(|&parameter| parameter == value)?;
    let passed = |call: Value<'c>| call.arguments().get(position).copied();
    (function.is_local() && !function.is_address_taken())
        .then(|| function.users().into_iter().map(passed).collect())?
}

/// The loads and stores of a stack slot that holds a pointer, if nothing else can touch it.
fn accesses(slot: Value) -> Option<Vec<Value>> {
    let mut users = slot.is_alloca().then(|| slot.users())?;
    users.retain(|user| !user.calls_intrinsic(&["llvm.lifetime"]));
    let is_plain = |user: &Value| {
        user.is_simple_access()
            && user.accessed_type().is_pointer()
            && !(user.is_store() && user.operand(0) == slot)
    };
    users.iter().all(is_plain).then_some(users)
}

fn is_only_called(pointer: Value) -> bool {
    let mut copies = IndexSet::from([pointer]);
    let mut next = 0;
    while let Some(&copy) = copies.get_index(next) {
        for user in copy.users() {
            match user.op() {
                Some(Op::Call | Op::Invoke) if user.operands().filter(|&o| o == copy).eq([user.callee()]) => {
                }
                Some(Op::ICmp) if user.operands().any(Value::is_null) => {}
                Some(Op::Phi | Op::Select) => _ = copies.insert(user),
                Some(Op::Store) => match accesses(user.pointer()) {
                    Some(accesses) => copies.extend(accesses.into_iter().filter(|access| access.is_load())),
                    None => return false,
                },
                _ => return false,
            }
        }
        next += 1;
    }
    true
}
