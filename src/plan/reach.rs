//! The unmarked functions below a `multiversion` mark, and which of them are worth cloning.

use super::is_kept;
use crate::llvm::{Op, Place, Value};
use crate::marks;
use crate::options::Mark;
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

pub struct Reach<'c> {
    /// Every function that a `multiversion` function may call, marked ones too.
    below: IndexSet<Value<'c>>,
    /// Those that newer instructions may speed up, or that call one.
    gaining: HashSet<Value<'c>>,
    /// Functions whose every caller is a `specialize` function, or one of these.
    enclosed: HashSet<Value<'c>>,
}

impl<'c> Reach<'c> {
    pub fn below(marked: &[Value<'c>]) -> Self {
        let roots = marked.iter().filter(|&&function| marks::mark(function) == Some(Mark::Multiversion));
        let mut below: IndexSet<Value> = roots.copied().collect();
        let mut callers: HashMap<Value, Vec<Value>> = HashMap::new();
        let mut next = 0;
        while let Some(&caller) = below.get_index(next) {
            for callee in
                caller.calls().into_iter().filter_map(Value::called_function).filter(|&f| can_clone(f))
            {
                below.insert(callee);
                callers.entry(callee).or_default().push(caller);
            }
            next += 1;
        }
        let mut gaining = HashSet::new();
        let mut pending: Vec<Value> = below.iter().copied().filter(|&f| is_kept(f) || may_gain(f)).collect();
        while let Some(function) = pending.pop() {
            if gaining.insert(function) {
                pending.extend(callers.get(&function).into_iter().flatten());
            }
        }
        Self { below, gaining, enclosed: enclosed(marked) }
    }

    /// Whether the walk goes on through the unmarked functions that this one calls.
    pub fn is_open(&self, function: Value<'c>) -> bool {
        self.below.contains(&function)
    }

    pub fn gains(&self, function: Value<'c>) -> bool {
        self.gaining.contains(&function)
    }

    /// Whether the function, as it is in the input, may run other than below a `specialize` function.
    pub fn runs_outside(&self, function: Value<'c>) -> bool {
        !self.enclosed.contains(&function)
    }
}

/// The `inline` functions that only `specialize` functions use.
fn enclosed<'c>(marked: &[Value<'c>]) -> HashSet<Value<'c>> {
    let is_private =
        |f: &Value| marks::mark(*f) == Some(Mark::Inline) && f.is_local() && !f.is_address_taken();
    let mut enclosed: HashSet<Value> = marked.iter().copied().filter(is_private).collect();
    loop {
        let before = enclosed.clone();
        enclosed.retain(|f| {
            f.users().iter().all(|call| is_kept(call.function()) || before.contains(&call.function()))
        });
        if enclosed.len() == before.len() {
            return enclosed;
        }
    }
}

/// Whether an unmarked function can have a clone that means the same.
pub fn can_clone(function: Value) -> bool {
    function.is_defined_function()
        && !function.is_replaceable()
        && !["naked", "cold", "noduplicate"].iter().any(|name| function.has(Place::Function, name))
        && !function.blocks().iter().any(|block| block.terminator().op() == Some(Op::IndirectBr))
}

/// Whether the function has a loop, arithmetic on floats or vectors, or an operation that has an instruction.
fn may_gain(function: Value) -> bool {
    const INSTRUCTIONS: [&str; 6] =
        ["llvm.ctpop", "llvm.ctlz", "llvm.cttz", "llvm.bswap", "llvm.fsh", "llvm.bitrev"];
    let mut earlier = HashSet::new();
    let jumps_back = function.blocks().into_iter().any(|block| {
        earlier.insert(block);
        block.successors().iter().any(|next| earlier.contains(next))
    });
    let computes = |i: &Value| !i.is_load() && (i.ty().is_float() || i.ty().is_vector());
    jumps_back || function.instructions().iter().any(|i| computes(i) || i.calls_intrinsic(&INSTRUCTIONS))
}
