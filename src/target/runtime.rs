//! The code that chooses a variant at run time, as IR made from the templates in `runtime/dispatch`.

use super::detect::{self, Check, Probe};
use super::platform::System;
use super::{Arch, Format, Platform, Target, Variant};
use crate::diagnostic::{Diagnostic, Result};
use indexmap::IndexSet;
use itertools::Itertools;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../runtime/dispatch/", $name, ".ll"))
    };
}

/// A module to link into the baseline code.
pub struct Runtime {
    /// The module, as text.
    pub ir: String,
    /// `i32` globals that hold 0, or 1 + the position of the variant to run: first the one for most entries,
    /// then for each variant the one for entries that prefer it.
    pub slots: Vec<String>,
    /// A `void ()` function that fills the slots.
    pub resolve: String,
}

/// The prefix of `NAME_variant` and `NAME_select`.
pub fn identifier(name: &str) -> String {
    let start = if name.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    start.chars().chain(name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })).collect()
}

/// The variant in a line that `LLSPEC_VERBOSE` made a program print.
pub fn announced(line: &str) -> Option<&str> {
    let (_, variant) = line.strip_prefix("llspec: ")?.split_once(" runs ")?;
    Some(variant.trim_end())
}

/// Objects that pass the same arguments share one choice. `preferred` is what all entries prefer, if they agree.
pub fn ir(
    platform: &Platform,
    name: &str,
    baseline: &Target,
    variants: &[Variant],
    preferred: Option<usize>,
) -> Result<Runtime> {
    let needs: Vec<_> = variants.iter().map(|variant| needs(platform, baseline, variant)).try_collect()?;
    let checks: IndexSet<Check> = needs.iter().flatten().copied().collect();
    let name_size = variants.iter().map(|variant| variant.name.len() + 1).max().unwrap_or(1);
    let count = variants.len();

    let masks = needs.iter().map(|needs| {
        let digits = checks.iter().rev().map(|check| u8::from(needs.contains(check))).collect_vec();
        let nibbles = digits.rchunks(4).rev().map(|bits| bits.iter().fold(0, |sum, bit| sum * 2 + bit));
        format!("<bits> u0x0{:x}", nibbles.format(""))
    });
    let names = variants.iter().map(|variant| string(&variant.name, name_size));
    let library = identifier(name);
    let line = |variant: &str| format!("llspec: {library} runs {variant:0$}\n", name_size - 1);
    let line_size = line("").len();
    let lines = variants.iter().map(|variant| string(&line(&variant.name), line_size));
    let mut parts = vec![
        format!("@llspec.needs = private constant [{count} x <bits>] [{}]", masks.format(", ")),
        format!("@llspec.names = private constant [{count} x <name>] [{}]", names.format(", ")),
        format!("@llspec.lines = private constant [{count} x [<line> x i8]] [{}]", lines.format(", ")),
        detection(&checks),
    ];
    let preferred = preferred.map_or(0, |position| position + 1);
    parts.push(format!("; Prefers choice {preferred}."));
    let key = format!("llspec.{library}.{}", &blake3::hash(parts.concat().as_bytes()).to_hex()[..12]);
    let slots = (0..=count).map(|slot| format!("{key}.slot{slot}")).collect_vec();
    let resolve = format!("{key}.resolve");

    // Mach-O merges weak definitions without a COMDAT.
    let comdat = if platform.format == Format::MachO { "" } else { "comdat" };
    let mut shared = vec![resolve.clone(), format!("{library}_variant"), format!("{library}_select")];
    for slot in &slots {
        let comma = if comdat.is_empty() { "" } else { "," };
        parts.push(format!("@{slot} = weak_odr hidden global i32 0{comma} {comdat}, align 4"));
        shared.push(slot.clone());
    }
    parts
        .extend(shared.iter().filter(|_| !comdat.is_empty()).map(|name| format!("$\"{name}\" = comdat any")));
    parts.extend(checks.iter().filter_map(|check| source(check.probe)).unique().map(String::from));
    parts.push(String::from(match platform.hosted() {
        None => template!("freestanding"),
        Some(System::Linux | System::Android) => concat!(template!("environ"), template!("write")),
        Some(_) => concat!(template!("getenv"), template!("write")),
    }));
    parts.push(template!("select").into());

    let settle = slots.iter().enumerate().map(|(choice, slot)| {
        let preferred = if choice == 0 { "%preferred".into() } else { choice.to_string() };
        format!("  call void @llspec.settle(ptr @{slot}, i32 {preferred}, i32 %requested, <bits> %passed)")
    });
    let store =
        slots.iter().map(|slot| format!("  store atomic i32 %choice, ptr @{slot} monotonic, align 4"));
    let target = match platform.arch {
        Arch::X86_64 => r#""target-cpu"="x86-64""#,
        Arch::Aarch64 => r#""target-cpu"="generic" "target-features"="+reserve-x18""#,
    };
    let errno = if platform.system == System::Android { "__errno" } else { "__errno_location" };
    let ir = [
        ("settle", settle.format("\n").to_string()),
        ("store", store.format("\n").to_string()),
        ("bits", format!("i{}", (checks.len() + 1).next_multiple_of(64))),
        ("name", format!("[{name_size} x i8]")),
        ("line", line_size.to_string()),
        ("preferred", preferred.to_string()),
        ("write", if platform.system == System::Windows { "_write" } else { "write" }.into()),
        ("count", count.to_string()),
        ("comdat", comdat.into()),
        ("target", target.into()),
        ("errno", errno.into()),
        ("library", library),
        ("key", key),
    ]
    .iter()
    .fold(parts.join("\n"), |ir, (placeholder, text)| ir.replace(&format!("<{placeholder}>"), text));
    Ok(Runtime { ir, slots, resolve })
}

/// The checks for all that a variant adds to the baseline.
fn needs(platform: &Platform, baseline: &Target, variant: &Variant) -> Result<Vec<Check>> {
    let added = variant.target.features.difference(&baseline.features);
    let undetectable =
        |name| Diagnostic::new(format!("the dispatcher cannot detect `{name}`")).variant(&variant.name);
    let checks = added.map(|name| detect::checks(platform, name).ok_or_else(|| undetectable(name).bug()));
    // Flags in one answer are tested together.
    let mut joined: Vec<Check> = Vec::new();
    for check in checks.flatten_ok() {
        let check = check?;
        let are_flags = |a: &Check| a.probe == check.probe && a.mask == a.least && check.mask == check.least;
        match joined.iter_mut().find(|known| are_flags(known)) {
            Some(known) => *known = check.probe.has(known.mask | check.mask),
            None => joined.push(check),
        }
    }
    Ok(joined)
}

/// `@llspec.detect`, which asks each question once, and returns one bit for each check.
fn detection(checks: &IndexSet<Check>) -> String {
    let probes: IndexSet<Probe> = checks.iter().map(|check| check.probe).collect();
    let mut lines = vec!["define internal <bits> @llspec.detect() #0 {".to_string()];
    for (n, &probe) in probes.iter().enumerate() {
        if let Probe::Sysctl(name) = probe {
            lines.insert(0, format!("@llspec.sysctl{n} = private constant {}", string(name, name.len() + 1)));
        }
        lines.push(format!("  %answer{n} = call i64 {}", question(probe, n)));
    }
    lines.push("  %passed0 = or <bits> 0, 0".into());
    for (n, Check { probe, mask, least }) in checks.iter().enumerate() {
        let answer = probes.get_index_of(probe).expect("each probe is listed");
        lines.extend([
            format!("  %field{n} = and i64 %answer{answer}, {mask}"),
            format!("  %enough{n} = icmp uge i64 %field{n}, {least}"),
            format!("  %flag{n} = zext i1 %enough{n} to <bits>"),
            format!("  %bit{n} = shl <bits> %flag{n}, {n}"),
            format!("  %passed{} = or <bits> %passed{n}, %bit{n}", n + 1),
        ]);
    }
    lines.push(format!("  ret <bits> %passed{}\n}}", checks.len()));
    lines.join("\n")
}

fn question(probe: Probe, n: usize) -> String {
    match probe {
        Probe::Cpuid { leaf, subleaf, register } => {
            format!("@llspec.cpuid(i32 {leaf}, i32 {subleaf}, i32 {register})")
        }
        Probe::SavedState => "@llspec.saved_state()".into(),
        Probe::TilePermission => "@llspec.tile_permission()".into(),
        Probe::Auxiliary(entry) => format!("@llspec.auxiliary(i64 {entry})"),
        Probe::Sysctl(_) => format!("@llspec.sysctl(ptr @llspec.sysctl{n})"),
        Probe::ProcessorFeature(flag) => format!("@llspec.processor_feature(i32 {flag})"),
        Probe::Register(name) => format!(r#"asm sideeffect "mrs $0, {name}", "=r"()"#),
    }
}

/// The template that defines what [`question`] calls.
fn source(probe: Probe) -> Option<&'static str> {
    match probe {
        Probe::Cpuid { .. } | Probe::SavedState => Some(template!("x86")),
        Probe::TilePermission => Some(template!("tiles")),
        Probe::Auxiliary(_) => Some(template!("linux")),
        Probe::Sysctl(_) => Some(template!("apple")),
        Probe::ProcessorFeature(_) => Some(template!("windows")),
        Probe::Register(_) => None,
    }
}

/// A constant of `size` bytes, from text that needs no escapes.
fn string(text: &str, size: usize) -> String {
    format!("[{size} x i8] c\"{text}{}\"", "\\00".repeat(size - text.len()))
}
