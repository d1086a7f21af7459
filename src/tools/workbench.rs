//! Builds the library, and then the user's program.

use crate::config::{Project, Settings};
use crate::console::{self, Console};
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::cc::Sources;
use crate::options::Options;
use crate::output::File;
use crate::plan::{IndexKind, Plan};
use crate::target::{Platform, Target, Variant};
use std::path::{Path, PathBuf};
use std::process::Command;

// The arguments that say what to build.
#[derive(clap::Args)]
pub struct Build {
    /// A shell command that links the program, run after llspec has written its output
    #[arg(long, value_name = "SHELL", help_heading = "The command")]
    build: Option<String>,
    #[command(flatten)]
    project: Project,
    #[command(flatten)]
    sources: Sources,
}

pub struct Workbench {
    pub settings: Settings,
    console: Console,
    inputs: Vec<File>,
    link: Option<String>,
}

/// What a build makes.
pub struct Library {
    pub platform: Platform,
    pub baseline: Target,
    pub variants: Vec<Variant>,
    /// The dispatched functions.
    pub entries: Vec<String>,
    /// Whether any function has a lane index.
    pub has_lanes: bool,
    pub files: Vec<File>,
}

impl Build {
    /// Without inputs, the user's own build makes the library, and the flags only name its variants.
    pub fn open(self, needs_inputs: bool) -> Result<Workbench> {
        let settings = match self.project.settings() {
            Err(_) if !needs_inputs => self.project.flags.settings(Path::new(""), "")?,
            settings => settings?,
        };
        let inputs = self.sources.load(&settings.inputs, &settings.cflags)?.files;
        Ok(Workbench { settings, console: self.project.flags.console, inputs, link: self.build })
    }
}

impl Workbench {
    /// The library that the user's settings describe, with its warnings printed.
    pub fn library(&self) -> Result<Library> {
        let (library, warnings) = self.specialize(&self.settings.options)?;
        self.console.warn(&warnings)?;
        if library.platform.freestanding {
            let help = "leave out `--freestanding` here, or call NAME_select in the program";
            let message = "a freestanding dispatcher cannot be told which variant to run";
            return Err(Diagnostic::new(message).help(help).usage());
        }
        Ok(library)
    }

    pub fn specialize(&self, options: &Options) -> Result<(Library, Vec<Diagnostic>)> {
        let options = &Options { only: None, ..options.clone() };
        let (summary, files, warnings) = if self.inputs.is_empty() {
            (Summary { triple: Platform::host()?.triple, ..Summary::default() }, vec![], vec![])
        } else {
            self.console.contain(&self.inputs, options, || {
                let output = crate::specialize(&self.inputs, options)?;
                Ok((Summary::of(&output.plan), output.files, output.warnings))
            })?
        };
        let Summary { triple, cpu, features, entries, has_lanes } = summary;
        let platform = Platform::new(&triple, options.freestanding)?;
        let baseline = platform.target(&cpu, &features);
        let variants = platform.variants(&baseline, options)?;
        Ok((Library { platform, baseline, variants, entries, has_lanes, files }, warnings))
    }

    pub fn path(&self, file: &File) -> PathBuf {
        self.settings.output.join(&file.name)
    }

    /// Writes a library's files, and links the program with them.
    pub fn install(&self, library: &Library) -> Result<()> {
        console::write(
            library.files.iter().map(|file| (self.path(file), &file.bytes[..])),
            &self.settings.inputs,
        )?;
        let Some(link) = &self.link else { return Ok(()) };
        // Standard output is for the table.
        let status = Command::new("sh").args(["-c", link]).stdout(std::io::stderr()).status()?;
        if !status.success() {
            return Err(Diagnostic::new(format!("the `--build` command failed ({status})")).refused());
        }
        Ok(())
    }

    pub fn warn(&self, warnings: &[Diagnostic]) -> Result<()> {
        self.console.warn(warnings)
    }
}

/// What the worker process tells of its plan.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Summary {
    triple: String,
    cpu: String,
    features: String,
    entries: Vec<String>,
    has_lanes: bool,
}

impl Summary {
    fn of(plan: &Plan) -> Self {
        let mut indexes = plan.functions.values().flat_map(|function| &function.indexes);
        Self {
            triple: plan.triple.clone(),
            cpu: plan.baseline.cpu.clone(),
            features: plan.baseline.feature_flags(""),
            entries: plan.entries.iter().map(|entry| entry.function.clone()).collect(),
            has_lanes: indexes.any(|index| index.kind == IndexKind::Lanes),
        }
    }
}
