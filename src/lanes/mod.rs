//! Finds the loops over a lane count, and turns them into vector operations.

pub mod marker;

use crate::diagnostic::Diagnostic;
use crate::llvm::{Machine, Value};
use crate::output::LaneLoop;
use crate::target::Variant;
use inkwell::module::Module;
use std::collections::HashSet;

/// Inlines and tidies, and leaves loops as they were written.
pub const INLINE: &str =
    "globaldce,always-inline,cgscc(inline,function-attrs,function(sroa,early-cse,simplifycfg)),globaldce";

pub struct Found<'c>(HashSet<Value<'c>>);

pub fn find<'c>(module: &Module<'c>) -> Found<'c> {
    Found(marker::fold(module))
}

impl<'c> Found<'c> {
    pub fn contains(&self, function: Value<'c>) -> bool {
        self.0.contains(&function)
    }

    pub fn vectorize(self, _: &Machine, _: &Module<'c>, _: &Variant) -> Vec<LaneLoop> {
        Vec::new()
    }
}

pub fn warnings(_: &[LaneLoop], _: &Variant) -> Vec<Diagnostic> {
    Vec::new()
}

pub fn finish(_: &Machine, _: &Module, _: &Variant) {}
