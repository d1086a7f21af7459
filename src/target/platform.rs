//! The architecture, system and object format that a triple names.

use super::Target;
use crate::diagnostic::{Diagnostic, Result};
use inkwell::targets::TargetMachine;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    X86_64,
    Aarch64,
}

/// A kind of object file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Elf,
    MachO,
    Coff,
}

/// What the dispatcher can ask about the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    Android,
    Apple,
    Windows,
    /// Firmware or a kernel.
    None,
    Other,
}

/// Where the output will run.
#[derive(Clone, Debug)]
pub struct Platform {
    pub triple: String,
    pub arch: Arch,
    pub format: Format,
    /// Whether the dispatcher must do without a C library.
    pub freestanding: bool,
    pub(super) system: System,
    targets: Arc<Mutex<HashMap<[String; 2], Target>>>,
}

impl Platform {
    pub fn new(triple: &str, freestanding: bool) -> Result<Self> {
        let parts: Vec<_> = triple.split('-').collect();
        let names = |words: &[&str]| parts[1..].iter().any(|part| words.iter().any(|w| part.starts_with(w)));
        let arch = match parts[0] {
            "x86_64" | "x86_64h" | "amd64" => Arch::X86_64,
            "aarch64" | "arm64" | "arm64e" => Arch::Aarch64,
            _ => {
                return Err(Diagnostic::new(format!(
                    "the input is for `{triple}`, which llspec does not support"
                ))
                .help("compile it for x86-64 or for little-endian AArch64")
                .refused());
            }
        };
        let system = match () {
            _ if names(&["android"]) => System::Android,
            _ if names(&["linux"]) => System::Linux,
            _ if names(&["apple", "darwin", "macos", "ios"]) => System::Apple,
            _ if names(&["windows", "win32", "mingw", "cygwin"]) => System::Windows,
            _ if names(&["none", "uefi", "elf"]) => System::None,
            _ => System::Other,
        };
        let format = match system {
            _ if triple.ends_with("elf") => Format::Elf,
            System::Apple => Format::MachO,
            System::Windows => Format::Coff,
            _ if names(&["uefi"]) => Format::Coff,
            _ => Format::Elf,
        };
        let freestanding = freestanding || system == System::None;
        Ok(Self { triple: triple.into(), arch, format, freestanding, system, targets: Arc::default() })
    }

    /// The platform that llspec itself runs on.
    pub fn host() -> Result<Self> {
        Self::new(&TargetMachine::get_default_triple().as_str().to_string_lossy(), false)
    }

    /// What this machine's CPU has, if it is of this architecture.
    pub fn host_cpu(&self) -> Option<Target> {
        let (cpu, features) = (TargetMachine::get_host_cpu_name(), TargetMachine::get_host_cpu_features());
        (Self::host().ok()?.arch == self.arch).then(|| self.target(&cpu.to_string(), &features.to_string()))
    }

    /// Expands the values of a function's "target-cpu" and "target-features" attributes.
    pub fn target(&self, cpu: &str, features: &str) -> Target {
        let mut targets = self.targets.lock().expect("no panic holds the lock");
        targets.entry([cpu.into(), features.into()]).or_insert_with(|| self.expand(cpu, features)).clone()
    }

    fn expand(&self, cpu: &str, flags: &str) -> Target {
        let catalog = self.arch.catalog();
        let (cpu, of_cpu) = [cpu, self.default_cpu()]
            .into_iter()
            .find_map(|cpu| Some((cpu, catalog.of_cpu(cpu)?)))
            .expect("LLVM knows the default CPU");
        let mut features = of_cpu.clone();
        catalog.flags(flags).for_each(|flag| catalog.apply(&mut features, flag));
        let forbidden = &of_cpu - &features;
        let absent = catalog
            .flags(flags)
            .filter(|&(on, name)| !on && !features.contains(name))
            .map(|(_, name)| (name, catalog.implied([name])))
            .filter(|(name, implied)| implied.contains(*name) && implied.is_disjoint(&forbidden))
            .map(|(name, _)| name.into())
            .collect();
        let target = Target {
            cpu: cpu.into(),
            tune: None,
            features,
            width: 0,
            arch: self.arch,
            tuning: vec![],
            absent,
        };
        Target { width: target.vector_bits(), ..target }
    }

    /// The oldest CPU that the triple runs on.
    pub(super) fn default_cpu(&self) -> &'static str {
        match (self.arch, self.system) {
            _ if self.triple.starts_with("x86_64h") => "haswell",
            (Arch::X86_64, System::Apple) => "core2",
            (Arch::X86_64, _) => "x86-64",
            _ if self.triple.contains("macos") => "apple-m1",
            _ if self.triple.starts_with("arm64e") => "apple-a12",
            (Arch::Aarch64, _) => "generic",
        }
    }
}
