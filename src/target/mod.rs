//! CPUs, their features, and the variants made of them.

pub mod audit;
mod catalog;
mod detect;
pub mod intrinsics;
mod platform;
pub mod runtime;
#[cfg(test)]
mod tests;
mod variants;

pub use platform::{Arch, Format, Platform};
pub use variants::{MOST_LANES, check_name};

use itertools::Itertools;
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
    #[serde(skip)]
    arch: Arch,
    /// Tuning flags, each with its sign.
    #[serde(skip)]
    tuning: Vec<String>,
    /// Features that the input turns off although its CPU lacks them anyway, as `-march=native` does.
    /// That describes the baseline, and forbids a variant nothing.
    #[serde(skip)]
    absent: BTreeSet<String>,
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

impl Target {
    /// The attributes of a clone whose original has this "target-features" attribute.
    pub fn attributes(&self, own_features: &str) -> Vec<(&'static str, String)> {
        let mut attributes =
            vec![("target-cpu", self.cpu.clone()), ("target-features", self.feature_flags(own_features))];
        attributes.extend(self.tune.clone().map(|cpu| ("tune-cpu", cpu)));
        attributes.push(("prefer-vector-width", self.width.to_string()));
        attributes
    }

    /// The value of "target-features" among [`Target::attributes`].
    pub fn feature_flags(&self, own_features: &str) -> String {
        let catalog = self.arch.catalog();
        let of_cpu = catalog.of_cpu(&self.cpu).unwrap_or_default();
        let own = catalog.flags(own_features).filter(|&(on, name)| on || !self.absent.contains(name));
        // LLVM applies the flags in order, so the function's own have the last word.
        let features = (of_cpu.difference(&self.features).map(|name| format!("-{name}")))
            .chain(self.features.iter().map(|name| format!("+{name}")))
            .chain(self.tuning.iter().cloned())
            .chain(own.map(|(on, name)| format!("{}{name}", if on { '+' } else { '-' })))
            .collect_vec();
        features.iter().rev().unique().collect_vec().into_iter().rev().join(",")
    }

    /// The CPU and the fewest features that imply the rest, such as `x86-64 +avx2`.
    pub fn describe(&self, baseline: &Target) -> String {
        let catalog = self.arch.catalog();
        let mut given = catalog.of_cpu(&self.cpu).unwrap_or_default();
        given.extend(baseline.features.iter().filter(|_| self != baseline).cloned());
        let words =
            [self.cpu.clone()].into_iter().chain(catalog.fewest_flags(&(&self.features - &given))).join(" ");
        let tune = self.tune.as_ref().filter(|&cpu| self.tune != baseline.tune && *cpu != self.cpu);
        tune.map_or(words.clone(), |cpu| format!("{words}, tuned for {cpu}"))
    }

    /// Whether code for `other` runs wherever code for this target does.
    pub fn covers(&self, other: &Target) -> bool {
        self.features.is_superset(&other.features)
    }

    /// The size of the widest vector register, whatever [`Target::width`] prefers.
    pub fn vector_bits(&self) -> u32 {
        match (self.has("avx512f"), self.has("avx")) {
            (true, _) => 512,
            (_, true) => 256,
            _ => 128,
        }
    }

    /// The bytes in the widest vector register that [`Target::width`] allows.
    pub(crate) fn register_bytes(&self) -> u32 {
        self.width.clamp(128, self.vector_bits()) / 8
    }

    /// Whether code may use a feature, by LLVM's name for it.
    pub fn has(&self, feature: &str) -> bool {
        self.features.contains(feature)
    }
}
