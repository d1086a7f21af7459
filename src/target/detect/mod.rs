//! How a running program learns whether it may use a feature.

mod aarch64;
pub mod x86;

use super::platform::System;
use super::{Arch, Platform};

/// A question for the CPU or the system. Each is a function in `runtime/dispatch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    /// A register of CPUID, counted from EAX.
    Cpuid { leaf: u32, subleaf: u32, register: u32 },
    /// The registers that the system saves, from XGETBV.
    SavedState,
    /// Whether Linux grants the AMX registers.
    TilePermission,
    /// An entry of Linux's auxiliary vector.
    Auxiliary(u32),
    /// A flag of Apple's systems.
    Sysctl(&'static str),
    /// A flag of Windows.
    ProcessorFeature(u32),
    /// An AArch64 ID register.
    Register(&'static str),
}

/// Passes when the bits of `mask` in the probe's answer make at least `least`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Check {
    pub probe: Probe,
    pub mask: u64,
    pub least: u64,
}

impl Probe {
    /// Passes when all of these bits are set.
    pub fn has(self, mask: u64) -> Check {
        Check { probe: self, mask, least: mask }
    }
}

/// The checks for one feature, leaving aside those that it implies, if the platform allows any.
pub fn checks(platform: &Platform, feature: &str) -> Option<Vec<Check>> {
    match platform.arch {
        Arch::X86_64 => x86::checks(platform, feature),
        Arch::Aarch64 => aarch64::checks(platform, feature),
    }
}

/// Every feature that some platform can detect.
pub fn known(arch: Arch) -> Vec<&'static str> {
    match arch {
        Arch::X86_64 => x86::names().collect(),
        Arch::Aarch64 => aarch64::names().collect(),
    }
}

/// Whether only an intrinsic uses a feature, and systems often hide it. A CPU's name does not bring it,
/// or the variant would be passed over on that very CPU.
pub fn only_on_request(arch: Arch, feature: &str) -> bool {
    match arch {
        Arch::X86_64 => x86::only_on_request(feature),
        Arch::Aarch64 => aarch64::ON_REQUEST.contains(&feature),
    }
}

impl Platform {
    /// The system, if the dispatcher may call its C library.
    pub(super) fn hosted(&self) -> Option<System> {
        (!self.freestanding).then_some(self.system)
    }
}
