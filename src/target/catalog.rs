//! The CPUs and features of one architecture, and what each implies.

use super::{Arch, detect};
use crate::llvm::subtarget::Tables;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub type Features = BTreeSet<String>;

pub struct Catalog {
    arch: Arch,
    tables: Tables,
    /// The features that stand for instructions, rather than for tuning or conventions.
    instructions: Features,
    tuning: Features,
}

impl Arch {
    pub(super) fn catalog(self) -> &'static Catalog {
        static X86_64: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(Arch::X86_64, Tables::x86_64()));
        static AARCH64: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(Arch::Aarch64, Tables::aarch64()));
        match self {
            Arch::X86_64 => &X86_64,
            Arch::Aarch64 => &AARCH64,
        }
    }
}

impl Catalog {
    fn new(arch: Arch, tables: Tables) -> Self {
        let mut catalog = Self { arch, tables, instructions: Features::new(), tuning: Features::new() };
        let mut instructions = catalog.closure(detect::known(arch));
        if arch == Arch::Aarch64 {
            instructions.extend(catalog.closure(catalog.tables.cpus.values().flatten()));
            let extensions =
                catalog.features().filter(|name| !catalog.closure([name]).is_disjoint(&instructions));
            instructions.extend(extensions.map(String::from).collect::<Vec<_>>());
        }
        catalog.tuning = &catalog.closure(catalog.tables.tunings.values().flatten()) - &instructions;
        catalog.instructions = instructions;
        catalog
    }

    pub fn cpus(&self) -> impl Iterator<Item = &str> {
        self.tables.cpus.keys().map(String::as_str)
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.tables.features.keys().map(String::as_str)
    }

    pub fn is_64_bit(&self, cpu: &str) -> bool {
        self.arch == Arch::Aarch64 || self.closure(&self.tables.cpus[cpu]).contains("64bit")
    }

    pub fn is_feature(&self, name: &str) -> bool {
        self.tables.features.contains_key(name)
    }

    /// Whether a feature only steers the choice among instructions that are there anyway.
    pub fn is_tuning(&self, name: &str) -> bool {
        self.tuning.contains(name)
            || ["prefer-", "slow-", "fast-"].iter().any(|start| name.starts_with(start))
    }

    /// The flags of a "target-features" attribute, without those that only an older LLVM knew.
    pub fn flags<'a>(&self, list: &'a str) -> impl Iterator<Item = (bool, &'a str)> {
        list.split(',').map(flag).filter(|(_, name)| self.is_feature(name))
    }

    /// The instruction-set features of a CPU, if there is such a CPU.
    pub fn of_cpu(&self, cpu: &str) -> Option<Features> {
        // The 64-bit mode brings SSE2, whatever the CPU.
        let mode = (self.arch == Arch::X86_64).then_some("sse2");
        Some(self.implied(self.tables.cpus.get(cpu)?.iter().map(String::as_str).chain(mode)))
    }

    /// The instruction-set features among these and all that they imply.
    pub fn implied(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Features {
        &self.closure(names) & &self.instructions
    }

    /// What these imply, and what clang turns on beside them: a function with `target("avx2")` must fit in a
    /// variant with `+avx2`.
    pub fn turned_on_by<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Features {
        let mut features = self.implied(names);
        for (feature, companion) in [("sse4.2", "popcnt"), ("sse4.2", "crc32"), ("avx", "xsave")] {
            if features.contains(feature) {
                features.insert(companion.into());
            }
        }
        features
    }

    /// The fewest flags that turn on all of these.
    pub fn fewest_flags(&self, features: &Features) -> Vec<String> {
        let needless: Features = features
            .iter()
            .flat_map(|name| self.turned_on_by([&**name]).into_iter().filter(move |other| other != name))
            .collect();
        features.difference(&needless).map(|name| format!("+{name}")).collect()
    }

    /// Turns a feature on with all that it implies, or off with all that imply it.
    pub fn apply(&self, features: &mut Features, (on, name): (bool, &str)) {
        if on {
            features.extend(self.implied([name]));
        } else if features.contains(name) {
            features.retain(|feature| !self.closure([feature]).contains(name));
        }
    }

    fn closure(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Features {
        let mut found = Features::new();
        let mut work: Vec<_> =
            names.into_iter().filter_map(|name| self.tables.features.get_key_value(name.as_ref())).collect();
        while let Some((name, implies)) = work.pop() {
            if found.insert(name.clone()) {
                work.extend(implies.iter().filter_map(|name| self.tables.features.get_key_value(name)));
            }
        }
        found
    }
}

/// Splits `+avx2`, `avx2` or `-avx2` into its sign and its name.
pub fn flag(text: &str) -> (bool, &str) {
    let text = text.trim();
    text.strip_prefix('-').map_or((true, text.strip_prefix('+').unwrap_or(text)), |name| (false, name))
}
