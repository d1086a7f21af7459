//! From flags and llspec.toml to [`Options`].

mod file;
mod flags;
mod syntax;

pub use file::NAME as FILE_NAME;
pub use flags::Flags;

use crate::diagnostic::{Diagnostic, Result};
use crate::options::Options;
use std::path::{Path, PathBuf};

/// What to build, from what, and where to put it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What to build.
    pub options: Options,
    /// The llspec.toml that was read.
    pub file: Option<PathBuf>,
    /// The IR or source files.
    pub inputs: Vec<PathBuf>,
    /// The compiler's flags for source files.
    pub cflags: Vec<String>,
    /// The folder for the output. It is empty for the current one.
    pub output: PathBuf,
}

// The arguments of a command that builds from input files.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Project {
    /// LLVM IR (.ll or .bc) or source files; several are linked first
    #[arg(value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// The folder to write to [default: the current one]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
}

impl Project {
    /// The arguments, over the current folder's llspec.toml.
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.flags.settings(Path::new(""), "")?;
        if !self.inputs.is_empty() {
            settings.inputs.clone_from(&self.inputs);
        }
        settings.output = self.output.clone().unwrap_or(settings.output);
        let Some(first) = settings.inputs.first() else {
            let help = "name a .ll, .bc or source file, or set `inputs` in llspec.toml; see `llspec --help`";
            return Err(Diagnostic::new("no input files").help(help).usage());
        };
        settings.options.name_after(first);
        Ok(settings)
    }
}
