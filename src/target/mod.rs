//! CPUs, their features, and the variants made of them.

use serde::Serialize;
use std::collections::BTreeSet;

/// The instructions that code may use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Target {
    /// LLVM's name for the CPU.
    pub cpu: String,
    /// The CPU to schedule for.
    pub tune: Option<String>,
    /// LLVM's names for every instruction-set feature, implied ones too.
    pub features: BTreeSet<String>,
    /// The preferred vector width, in bits.
    pub width: u32,
}

/// A name, a target and a lane count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Variant {
    /// The suffix of its symbols and files.
    pub name: String,
    /// The value of the lane index.
    pub lanes: u32,
    /// What its code may use.
    pub target: Target,
    /// Whether calls to `specialize` functions may be inlined.
    pub inline_kept: bool,
}
