//! Where each system reports each AArch64 feature.

use super::{Check, Probe};
use crate::target::Platform;
use crate::target::platform::System;

const HWCAP: u32 = 16;
const HWCAP2: u32 = 26;
const ISAR0: &str = "ID_AA64ISAR0_EL1";
const ISAR1: &str = "ID_AA64ISAR1_EL1";
const PFR0: &str = "ID_AA64PFR0_EL1";

/// A feature needs all that its row lists for a system. An empty list means that the system does not tell.
struct Row(
    /// LLVM's name.
    &'static str,
    /// Linux's entry in the auxiliary vector, and its bits.
    (u32, &'static [u32]),
    /// Apple's names.
    &'static [&'static str],
    /// The `PF_ARM_…` numbers of Windows.
    &'static [u32],
    /// An ID register, the lowest bit of a field in it, and the least value. SVE and SME have none:
    /// only the system knows whether it has turned them on.
    &'static [(&'static str, u32, u64)],
);

macro_rules! arm {
    ($($name:literal),*) => { &[$(concat!("hw.optional.arm.FEAT_", $name)),*] };
}

#[rustfmt::skip]
const ROWS: &[Row] = &[
    Row("aes",         (HWCAP, &[3, 4]),   arm!["AES", "PMULL"],   &[30],     &[(ISAR0, 4, 2)]),
    Row("sha2",        (HWCAP, &[5, 6]),   arm!["SHA1", "SHA256"], &[30],     &[(ISAR0, 8, 1), (ISAR0, 12, 1)]),
    Row("crc",         (HWCAP, &[7]),      &["hw.optional.armv8_crc32"], &[31], &[(ISAR0, 16, 1)]),
    Row("lse",         (HWCAP, &[8]),      arm!["LSE"],            &[34],     &[(ISAR0, 20, 2)]),
    Row("fullfp16",    (HWCAP, &[9, 10]),  arm!["FP16"],           &[67],     &[(PFR0, 16, 1), (PFR0, 20, 1)]),
    // Windows has no flag for RDM, but the dot product came after the version that requires it.
    Row("rdm",         (HWCAP, &[12]),     arm!["RDM"],            &[43],     &[(ISAR0, 28, 1)]),
    Row("jsconv",      (HWCAP, &[13]),     arm!["JSCVT"],          &[44],     &[(ISAR1, 12, 1)]),
    Row("complxnum",   (HWCAP, &[14]),     arm!["FCMA"],           &[],       &[(ISAR1, 16, 1)]),
    Row("rcpc",        (HWCAP, &[15]),     arm!["LRCPC"],          &[45],     &[(ISAR1, 20, 1)]),
    Row("sha3",        (HWCAP, &[17, 21]), arm!["SHA3", "SHA512"], &[64, 65], &[(ISAR0, 32, 1), (ISAR0, 12, 2)]),
    Row("sm4",         (HWCAP, &[18, 19]), &[],                    &[],       &[(ISAR0, 36, 1), (ISAR0, 40, 1)]),
    Row("dotprod",     (HWCAP, &[20]),     arm!["DotProd"],        &[43],     &[(ISAR0, 44, 1)]),
    Row("sve",         (HWCAP, &[22]),     &[],                    &[46],     &[]),
    Row("fp16fml",     (HWCAP, &[23]),     arm!["FHM"],            &[],       &[(ISAR0, 48, 1)]),
    Row("dit",         (HWCAP, &[24]),     arm!["DIT"],            &[],       &[(PFR0, 48, 1)]),
    Row("lse2",        (HWCAP, &[25]),     arm!["LSE2"],           &[62],     &[]),
    Row("rcpc-immo",   (HWCAP, &[26]),     arm!["LRCPC2"],         &[],       &[(ISAR1, 20, 2)]),
    Row("flagm",       (HWCAP, &[27]),     arm!["FlagM"],          &[],       &[(ISAR0, 52, 1)]),
    Row("sb",          (HWCAP, &[29]),     arm!["SB"],             &[],       &[(ISAR1, 36, 1)]),
    Row("sve2",        (HWCAP2, &[1]),     &[],                    &[47],     &[]),
    Row("sve-aes",     (HWCAP2, &[2, 3]),  &[],                    &[49, 50], &[]),
    Row("sve-bitperm", (HWCAP2, &[4]),     &[],                    &[51],     &[]),
    Row("sve-sha3",    (HWCAP2, &[5]),     &[],                    &[55],     &[]),
    Row("sve-sm4",     (HWCAP2, &[6]),     &[],                    &[56],     &[]),
    Row("altnzcv",     (HWCAP2, &[7]),     arm!["FlagM2"],         &[],       &[(ISAR0, 52, 2)]),
    Row("fptoint",     (HWCAP2, &[8]),     arm!["FRINTTS"],        &[],       &[(ISAR1, 32, 1)]),
    Row("f32mm",       (HWCAP2, &[10]),    &[],                    &[58],     &[]),
    Row("f64mm",       (HWCAP2, &[11]),    &[],                    &[59],     &[]),
    Row("i8mm",        (HWCAP2, &[13]),    arm!["I8MM"],           &[66],     &[(ISAR1, 52, 1)]),
    Row("bf16",        (HWCAP2, &[14]),    arm!["BF16"],           &[68],     &[(ISAR1, 44, 1)]),
    Row("rand",        (HWCAP2, &[16]),    &[],                    &[],       &[(ISAR0, 60, 1)]),
    Row("mte",         (HWCAP2, &[18]),    &[],                    &[],       &[]),
    Row("sme",         (HWCAP2, &[23]),    arm!["SME"],            &[70],     &[]),
    Row("sme-i16i64",  (HWCAP2, &[24]),    arm!["SME_I16I64"],     &[86],     &[]),
    Row("sme-f64f64",  (HWCAP2, &[25]),    arm!["SME_F64F64"],     &[85],     &[]),
    Row("wfxt",        (HWCAP2, &[31]),    arm!["WFxT"],           &[],       &[]),
    Row("cssc",        (HWCAP2, &[34]),    arm!["CSSC"],           &[],       &[]),
    Row("sve2p1",      (HWCAP2, &[36]),    &[],                    &[48],     &[]),
    Row("sme2",        (HWCAP2, &[37]),    arm!["SME2"],           &[71],     &[]),
    Row("mops",        (HWCAP2, &[43]),    &[],                    &[],       &[]),
    Row("rcpc3",       (HWCAP2, &[46]),    &[],                    &[],       &[]),
    Row("lse128",      (HWCAP2, &[47]),    &[],                    &[],       &[]),
];

/// Names for no more than the features that they imply.
const GROUPS: &[&str] = &["crypto", "sve2-aes", "sve2-bitperm", "sve2-sha3", "sve2-sm4"];

/// Chips of one design ship with and without the ciphers.
#[rustfmt::skip]
pub const ON_REQUEST: &[&str] = &[
    "aes", "sha2", "sha3", "sm4", "crypto", "sve-aes", "sve-sha3", "sve-sm4", "sve2-aes", "sve2-sha3", "sve2-sm4",
    "dit", "mte", "rand", "sb", "wfxt", "sme", "sme2", "sme-i16i64", "sme-f64f64",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.0)
}

pub fn checks(platform: &Platform, feature: &str) -> Option<Vec<Check>> {
    if GROUPS.contains(&feature) {
        return Some(vec![]);
    }
    let Row(_, (entry, bits), apple, windows, fields) = ROWS.iter().find(|row| row.0 == feature)?;
    let checks: Vec<_> = match (platform.system, platform.freestanding) {
        (System::Linux | System::Android, false) => {
            bits.iter().map(|bit| Probe::Auxiliary(*entry).has(1 << bit)).collect()
        }
        (System::Apple, false) => apple.iter().map(|name| Probe::Sysctl(name).has(1)).collect(),
        (System::Windows, false) => {
            windows.iter().map(|&flag| Probe::ProcessorFeature(flag).has(1)).collect()
        }
        // A kernel may read the ID registers, and Linux emulates them for programs.
        (System::Linux | System::Android | System::None, _) => (fields.iter())
            .map(|&(name, at, least)| Check {
                probe: Probe::Register(name),
                mask: 0xf << at,
                least: least << at,
            })
            .collect(),
        _ => vec![],
    };
    (!checks.is_empty()).then_some(checks)
}
