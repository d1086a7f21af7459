//! `llspec check`: runs the user's test in each variant, and compares the runs.

use super::run::{Program, Run};
use super::table;
use super::workbench::Build;
use crate::console;
use crate::diagnostic::{Diagnostic, Result};
use crate::target::{Arch, Platform, Target, Variant};
use indicatif::ProgressIterator;
use object::{Architecture, Object};
use std::path::Path;
use std::process::ExitCode;

// The arguments of `llspec check`.
#[derive(clap::Args)]
pub struct Check {
    /// What runs the variants that this CPU lacks, such as "sde64 --" [default: qemu-ARCH -cpu max]
    #[arg(long, value_name = "COMMAND")]
    emulator: Option<String>,
    /// Fail if a variant could not run
    #[arg(long)]
    require_all: bool,
    #[command(flatten)]
    build: Build,
    #[command(flatten)]
    program: Program,
}

enum Outcome {
    Ran(Run),
    CouldNotRun(String),
}

struct Checker {
    program: Program,
    arch: Arch,
    cpu: Option<Target>,
    emulator: Vec<String>,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let workbench = self.build.open(false)?;
        let library = workbench.library()?;
        let checker = Checker::new(self.program, &library.platform, self.emulator)?;
        workbench.install(&library)?;

        let mut rows = vec![["variant", "on", "result", ""].map(String::from)];
        let mut reference: Option<(&str, Run)> = None;
        let (mut wrong, mut skipped, mut confirmed, mut logs) = (false, false, false, String::new());
        for variant in library.variants.iter().progress() {
            let name = &variant.name;
            let (result, detail) = match checker.run(variant)? {
                Outcome::CouldNotRun(why) => ("could not run", why),
                Outcome::Ran(run) => {
                    confirmed |= !run.announced.is_empty();
                    let differs = |(first, theirs): &(&str, Run)| {
                        Some(format!("from {first}: {}", checker.program.difference(&run, theirs)?))
                    };
                    if let Some(failure) = run.failure() {
                        logs += &format!("{name} failed ({failure})\n{}", run.tail());
                        ("failed", failure)
                    } else if let Some(difference) = reference.as_ref().and_then(differs) {
                        ("differed", difference)
                    } else {
                        let detail = if reference.is_none() { "the reference" } else { "" };
                        reference.get_or_insert((name, run));
                        ("agreed", detail.into())
                    }
                }
            };
            skipped |= result == "could not run";
            wrong |= result == "failed" || result == "differed";
            let place = if checker.lacks(variant).is_some() { &checker.emulator[0] } else { "this CPU" };
            rows.push([name.clone(), place.into(), result.into(), detail]);
        }
        anstream::eprint!("{logs}");
        console::print(&table(&rows))?;
        if reference.is_some() && !confirmed {
            let help = "it must call a dispatcher of this llspec, and leave its standard error visible";
            workbench.warn(&[Diagnostic::new("the command never showed which variant it ran").help(help)])?;
        }
        Ok(u8::from(wrong || reference.is_none() || skipped && self.require_all).into())
    }
}

impl Checker {
    fn new(program: Program, platform: &Platform, emulator: Option<String>) -> Result<Self> {
        let arch = if platform.arch == Arch::X86_64 { "x86_64" } else { "aarch64" };
        // Where cross toolchains keep the other architecture's C library.
        let libraries = format!("/usr/{arch}-linux-gnu");
        let foreign = platform.host_cpu().is_none() && std::env::var_os("QEMU_LD_PREFIX").is_none();
        let prefix =
            if foreign && Path::new(&libraries).is_dir() { format!(" -L {libraries}") } else { "".into() };
        let line = emulator.unwrap_or(format!("qemu-{arch} -cpu max{prefix}"));
        let emulator = shlex::split(&line).filter(|words| !words.is_empty());
        let emulator =
            emulator.ok_or_else(|| Diagnostic::new(format!("`{line}` is not a command")).usage())?;
        Ok(Self { program, arch: platform.arch, cpu: platform.host_cpu(), emulator })
    }

    /// What this machine lacks to run a variant.
    fn lacks(&self, variant: &Variant) -> Option<String> {
        let Some(cpu) = &self.cpu else { return Some("this CPU is of another architecture".into()) };
        let missing = variant.target.features.difference(&cpu.features).min_by_key(|name| name.len())?;
        Some(format!("this CPU lacks {missing}"))
    }

    fn run(&self, variant: &Variant) -> Result<Outcome> {
        let (name, emulator) = (&variant.name, &self.emulator[0]);
        let Some(lack) = self.lacks(variant) else {
            let run = self.program.run(self.program.command(&[]).env("LLSPEC_VARIANT", name), None)?;
            return Ok(match run.instead_of(name) {
                Some(other) => {
                    Outcome::CouldNotRun(format!("the program ran {other}; has it been relinked?"))
                }
                None => Outcome::Ran(run),
            });
        };
        if which::which(emulator).is_err() {
            return Ok(Outcome::CouldNotRun(format!("{lack}, and {emulator} is not installed")));
        }
        let run = self.program.run(self.emulated().env("LLSPEC_VARIANT", name), None)?;
        Ok(if run.announced.contains(name) {
            Outcome::Ran(run)
        } else if let Some(other) = run.instead_of(name) {
            Outcome::CouldNotRun(format!("{lack}, and under {emulator} the program ran {other}"))
        } else {
            let why = run.messages.lines().last().map(|line| format!(": {}", line.escape_debug()));
            Outcome::CouldNotRun(format!(
                "{lack}, and no dispatcher ran under {emulator}{}",
                why.unwrap_or_default()
            ))
        })
    }

    /// An emulator does not follow a program's children, so a script gets it in `LLSPEC_RUNNER`.
    fn emulated(&self) -> std::process::Command {
        let wanted = if self.arch == Arch::X86_64 { Architecture::X86_64 } else { Architecture::Aarch64 };
        let is_target_code =
            |bytes: Vec<u8>| object::File::parse(&*bytes).is_ok_and(|file| file.architecture() == wanted);
        let direct = std::fs::read(self.program.path()).is_ok_and(is_target_code);
        let mut command = self.program.command(if direct { &self.emulator } else { &[] });
        command.env("LLSPEC_RUNNER", self.emulator.join(" "));
        command
    }
}
