//! The variants that the options ask for.

use super::catalog::{Features, flag};
use super::{Arch, Platform, Target, Variant, detect};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::options::{Options, VariantSpec};
use itertools::Itertools;

pub const MOST_LANES: u32 = 256;

/// A default variant: its name, its lane count, its CPU, and what it adds to the one before.
type Level = (&'static str, u32, Option<&'static str>, &'static str);

const X86_LEVELS: &[Level] = &[
    ("v1", 4, None, ""),
    ("v2", 4, Some("x86-64-v2"), ""),
    ("v3", 8, Some("x86-64-v3"), ""),
    ("v4", 16, Some("x86-64-v4"), ""),
    (
        "v4x",
        16,
        Some("x86-64-v4"),
        "avx512vpopcntdq avx512bitalg avx512vbmi avx512vbmi2 avx512vnni avx512ifma gfni",
    ),
];

const AARCH64_LEVELS: &[Level] = &[
    ("neon", 4, None, ""),
    ("dotprod", 4, None, "crc lse rdm dotprod fullfp16"),
    ("i8mm", 4, None, "i8mm bf16"),
    ("sve2", 4, None, "sve2"),
];

impl Platform {
    /// The variants, the most preferred last. The first runs on the baseline.
    pub fn variants(&self, baseline: &Target, options: &Options) -> Result<Vec<Variant>> {
        let counts = options.lanes.iter().copied().sorted().dedup();
        let mut variants: Vec<_> = counts.map(|lanes| self.of_lanes(baseline, lanes, options)).collect();
        for spec in &options.variants {
            variants.push(self.of_spec(baseline, spec, options).map_err(|error| in_variant(error, spec))?);
        }
        if variants.is_empty() {
            variants = self.defaults(baseline, options);
        }
        if let Some(variant) = variants.iter().find(|variant| !(1..=MOST_LANES).contains(&variant.lanes)) {
            let help = format!("give a lane count from 1 to {MOST_LANES}");
            return Err(Diagnostic::new(format!("a variant cannot have {} lanes", variant.lanes))
                .help(help)
                .usage());
        }
        if !baseline.covers(&variants[0].target) {
            let lanes = variants.iter().map(|variant| variant.lanes).min().unwrap_or(1);
            variants.insert(0, variant("fallback", lanes, baseline.clone(), options));
        }
        // Variants name files, and some file systems ignore case.
        if let Some(twin) = variants.iter().duplicates_by(|variant| variant.name.to_lowercase()).next() {
            let message = format!("two variants are named `{}`", twin.name);
            return Err(Diagnostic::new(message).help("rename one; `--lanes N` makes `xN`").usage());
        }
        Ok(variants)
    }

    /// The shortest way to ask for a variant that [`Platform::variants`] has made by default.
    pub fn spec(&self, baseline: &Target, variant: &Variant) -> VariantSpec {
        let cpu = Some(variant.target.cpu.clone()).filter(|cpu| *cpu != baseline.cpu);
        let added =
            &variant.target.features - &self.raise(baseline, cpu.as_deref(), &Features::new()).features;
        let features = self.arch.catalog().fewest_flags(&added);
        VariantSpec {
            name: variant.name.clone(),
            lanes: Some(variant.lanes),
            cpu,
            features,
            ..Default::default()
        }
    }

    fn of_lanes(&self, baseline: &Target, lanes: u32, options: &Options) -> Variant {
        let target = match (self.arch, lanes) {
            (Arch::Aarch64, _) | (_, ..4) => baseline.clone(),
            (_, 4..8) => self.raise(baseline, None, &self.arch.catalog().turned_on_by(["avx"])),
            (_, 8..16) => self.raise(baseline, None, &self.arch.catalog().turned_on_by(["avx2"])),
            (_, 16..) => self.raise(baseline, Some("x86-64-v4"), &Features::new()),
        };
        variant(&format!("x{lanes}"), lanes, target, options)
    }

    fn defaults(&self, baseline: &Target, options: &Options) -> Vec<Variant> {
        let mut variants: Vec<Variant> = Vec::new();
        let mut added = Features::new();
        for &(name, lanes, cpu, features) in
            if self.arch == Arch::X86_64 { X86_LEVELS } else { AARCH64_LEVELS }
        {
            let own = self.arch.catalog().turned_on_by(features.split_whitespace());
            added.extend(own.clone());
            let target = self.raise(baseline, cpu, &added);
            let whole = target.features.is_superset(&(&own | &self.brought_by(cpu)));
            if whole && baseline.covers(&target) {
                variants.clear();
            } else if variants.last().is_some_and(|last| last.target.covers(&target)) {
                continue;
            }
            variants.push(variant(name, lanes, target, options));
        }
        variants
    }

    fn of_spec(&self, baseline: &Target, spec: &VariantSpec, options: &Options) -> Result<Variant> {
        let catalog = self.arch.catalog();
        check_name(&spec.name).map_err(|why| Diagnostic::new(why).usage())?;
        spec.cpu.iter().chain(&spec.tune).try_for_each(|cpu| self.check_cpu(cpu))?;
        let mut wanted = self.brought_by(spec.cpu.as_deref());
        let (mut asked, mut removed, mut tuning) = (Features::new(), Vec::new(), Vec::new());
        for (on, name) in spec.features.iter().map(|text| flag(text)) {
            if !catalog.is_feature(name) {
                return Err(unknown("feature", name, catalog.features()));
            } else if catalog.is_tuning(name) {
                tuning.push(format!("{}{name}", if on { '+' } else { '-' }));
            } else if !on && baseline.has(name) {
                let message = format!("`{name}` cannot be removed, because the input was compiled for it");
                return Err(Diagnostic::new(message).help("compile the input without it").usage());
            } else if !on {
                catalog.apply(&mut asked, (false, name));
                removed.push(name);
            } else {
                wanted.extend(self.arch.catalog().turned_on_by([name]));
                removed.retain(|earlier| !catalog.implied([name]).contains(*earlier));
                // A version of the architecture, such as `v8.2a`, is a bundle as a CPU is.
                asked.extend((!name.starts_with("v8") && !name.starts_with("v9")).then(|| name.into()));
            }
        }
        removed.iter().for_each(|name| catalog.apply(&mut wanted, (false, name)));
        let mut target = self.with_features(baseline, spec.cpu.as_deref(), wanted);
        if let Some(name) = asked.iter().find(|name| !target.has(name)) {
            return Err(self.unusable(baseline, name));
        }
        target.tuning = tuning;
        target.tune = spec.tune.clone().or(target.tune);
        target.width = spec.width.unwrap_or(target.width);
        if ![128, 256, 512].contains(&target.width) || target.width > target.vector_bits() {
            let widths = [128, 256, 512].iter().filter(|&&bits| bits <= target.vector_bits()).join(" or ");
            let message = format!("this target has no vectors of {} bits", target.width);
            return Err(Diagnostic::new(message).help(format!("give a width of {widths}")).usage());
        }
        let variant = variant(&spec.name, spec.lanes.unwrap_or(target.width / 32), target, options);
        Ok(Variant { inline_kept: spec.inline_kept.unwrap_or(options.inline_kept), ..variant })
    }

    fn check_cpu(&self, cpu: &str) -> Result<()> {
        let catalog = self.arch.catalog();
        match self.host_cpu().filter(|_| cpu == "native") {
            Some(host) => Err(Diagnostic::new("a build must not depend on the machine that it runs on")
                .help(format!("name the CPU; this machine's is `{}`", host.cpu))
                .usage()),
            None if catalog.of_cpu(cpu).is_none() => Err(unknown("CPU", cpu, catalog.cpus())),
            None if !catalog.is_64_bit(cpu) => {
                Err(Diagnostic::new(format!("`{cpu}` has no 64-bit mode")).usage())
            }
            None => Ok(()),
        }
    }

    /// The features of a CPU that are worth a check.
    fn brought_by(&self, cpu: Option<&str>) -> Features {
        let mut features = cpu.and_then(|cpu| self.arch.catalog().of_cpu(cpu)).unwrap_or_default();
        features.retain(|name| !detect::only_on_request(self.arch, name));
        features
    }

    fn raise(&self, baseline: &Target, cpu: Option<&str>, features: &Features) -> Target {
        self.with_features(baseline, cpu, &self.brought_by(cpu) | features)
    }

    /// The baseline, with each wanted feature that the input allows and the dispatcher can detect.
    fn with_features(&self, baseline: &Target, cpu: Option<&str>, wanted: Features) -> Target {
        let catalog = self.arch.catalog();
        let forbidden = forbidden(baseline);
        let usable = |name: &String| baseline.has(name) || !forbidden.contains(name) && self.detects(name);
        let mut target = baseline.clone();
        for implied in wanted.iter().map(|name| catalog.implied([name])) {
            if implied.iter().all(usable) {
                target.features.extend(implied);
            }
        }
        target.width = target.vector_bits();
        // Generic tuning serves the oldest CPUs too: it avoids byte shuffles and gathers.
        let level = [("avx512f", "x86-64-v4"), ("avx2", "x86-64-v3")]
            .into_iter()
            .find_map(|(feature, level)| (target.has(feature) && !baseline.has(feature)).then_some(level));
        let cpu = cpu.filter(|cpu| !cpu.starts_with("x86-64") || !baseline.covers(&target));
        let own_tune = baseline.tune.clone().filter(|cpu| cpu != "generic");
        target.tune = own_tune.or(cpu.or(level).map(String::from)).or(target.tune);
        target.cpu = cpu.map_or(target.cpu, String::from);
        target
    }

    fn detects(&self, feature: &str) -> bool {
        detect::checks(self, feature).is_some()
    }

    fn unusable(&self, baseline: &Target, feature: &str) -> Error {
        let implied = self.arch.catalog().implied([feature]);
        match implied.intersection(&forbidden(baseline)).next() {
            Some(off) => Diagnostic::new(format!("`{feature}` needs `{off}`, which the input turns off"))
                .help(format!("compile the input with `{off}`, or remove the feature")),
            None => {
                let mode = if self.freestanding { " without a C library" } else { "" };
                Diagnostic::new(format!("the dispatcher cannot detect `{feature}` on {}{mode}", self.triple))
                    .help("remove the feature, or compile the input for it so that it needs no check")
            }
        }
        .usage()
    }
}

/// What the baseline's CPU has and the input turns off, as a kernel does with SSE.
fn forbidden(baseline: &Target) -> Features {
    &baseline.arch.catalog().of_cpu(&baseline.cpu).unwrap_or_default() - &baseline.features
}

fn variant(name: &str, lanes: u32, target: Target, options: &Options) -> Variant {
    Variant { name: name.into(), lanes, target, inline_kept: options.inline_kept }
}

/// A variant's name ends up in symbols and in file names.
pub fn check_name(name: &str) -> std::result::Result<(), String> {
    let why = if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        "use only ASCII letters, digits and `_`"
    } else if ["base", "dispatch", "higher"].contains(&name.to_lowercase().as_str()) {
        "llspec's own files and symbols have that name"
    } else {
        return Ok(());
    };
    Err(format!("a variant cannot be named `{name}`: {why}"))
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    // Clang's names, where they are nothing like LLVM's.
    let plain = match &*name.to_lowercase() {
        "fp16" => "fullfp16".into(),
        "rng" => "rand".into(),
        "simd" => "neon".into(),
        "apxf" => "egpr".into(),
        other => other.to_string(),
    };
    let nearest = known.min_by_key(|known| strsim::damerau_levenshtein(&plain, known)).unwrap_or_default();
    Diagnostic::new(format!("unknown {kind} `{name}`")).help(format!("did you mean `{nearest}`?")).usage()
}

fn in_variant(mut error: Error, spec: &VariantSpec) -> Error {
    error.diagnostic.variant = Some(spec.name.clone());
    error
}
