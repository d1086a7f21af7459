//! What `cargo llspec` tells the processes below it, through the environment.

use crate::console::Console;
use crate::diagnostic::{Diagnostic, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Changes whenever a link would come out differently. Cargo watches it for each crate that links.
pub const STAMP: &str = "LLSPEC_STAMP";

/// Only cargo knows which crates run at build time. It tells rustc by giving those this number of units.
pub const HOST_UNITS: &str = "251";

/// One run of `cargo llspec`.
#[derive(Default, Serialize, Deserialize)]
pub struct Session {
    /// `target/llspec`.
    pub folder: PathBuf,
    /// The flags for packages that have no llspec.toml of their own.
    pub flags: Vec<String>,
    /// The flags for those that have one, by their folder.
    pub packages: BTreeMap<PathBuf, Vec<String>>,
    /// Whether a warning fails the link.
    pub deny_warnings: bool,
    /// Tells this llspec and its plugins from any other.
    pub version: String,
    /// The user's own wrapper for rustc.
    pub wrapper: Option<PathBuf>,
    /// The user's own rustdoc.
    pub rustdoc: Option<PathBuf>,
    /// Where each link leaves its module and flags, if they are to be explained.
    pub explanations: Option<PathBuf>,
}

/// One crate that rustc links.
#[derive(Serialize, Deserialize)]
pub struct Link {
    pub crate_name: String,
    pub rustc: PathBuf,
    pub target: Option<String>,
    /// The user's linker.
    pub linker: PathBuf,
    /// The optimization level, from 0 to 3.
    pub level: u8,
    /// Where to leave the [`Outcome`]. rustc hides what a linker prints, or buries it under its command line.
    pub outcome: Option<PathBuf>,
}

/// The warnings of a link, or why it failed.
pub type Outcome = Result<Vec<Diagnostic>>;

/// A value that one process leaves for its descendants.
pub trait Inherited: Serialize + DeserializeOwned {
    const VARIABLE: &str;

    fn inherited() -> Result<Self> {
        let text = std::env::var(Self::VARIABLE).unwrap_or_default();
        serde_json::from_str(&text).map_err(|_| {
            Diagnostic::new("this program is a part of `cargo llspec`")
                .help("run `cargo llspec build`")
                .usage()
        })
    }

    fn pass_to(&self, command: &mut Command) -> Result<()> {
        let text =
            serde_json::to_string(self).map_err(|error| Diagnostic::new(error.to_string()).refused())?;
        command.env(Self::VARIABLE, text);
        Ok(())
    }
}

impl Inherited for Session {
    const VARIABLE: &str = "LLSPEC_CARGO";
}

impl Inherited for Link {
    const VARIABLE: &str = "LLSPEC_LINK";
}

/// What this program stands in for. Each role is a folder of symbolic links to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Rustc,
    Rustdoc,
    Linker,
}

impl Role {
    fn folder(self) -> &'static str {
        match self {
            Self::Rustc => "llspec-as-rustc",
            Self::Rustdoc => "llspec-as-rustdoc",
            Self::Linker => "llspec-as-linker",
        }
    }

    /// The role of a program that was started by this path.
    pub fn of(program: &Path) -> Option<Self> {
        let folder = program.parent()?.file_name()?;
        [Self::Rustc, Self::Rustdoc, Self::Linker].into_iter().find(|role| folder == role.folder())
    }
}

impl Session {
    /// A path that starts this program in a role. rustc tells a linker's dialect from its name.
    pub fn stand_in(&self, role: Role, name: &OsStr) -> Result<PathBuf> {
        let (folder, program) = (self.folder.join(role.folder()), std::env::current_exe()?);
        let path = folder.join(name);
        if path.read_link().ok().as_ref() != Some(&program) {
            fs_err::create_dir_all(&folder)?;
            // Parallel builds race to make it, so it appears whole.
            let link =
                tempfile::Builder::new().make_in(folder, |at| std::os::unix::fs::symlink(&program, at))?;
            link.persist(&path).map_err(|failure| failure.error)?;
        }
        Ok(path)
    }

    pub fn warn(&self, warnings: &[Diagnostic]) -> Result<()> {
        Console { deny_warnings: self.deny_warnings, ..Console::default() }.warn(warnings)
    }

    /// The flags for the package that cargo is building.
    pub fn flags(&self) -> &[String] {
        let package = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        package.and_then(|package| self.packages.get(&package)).unwrap_or(&self.flags)
    }

    /// ThinLTO's cache. The linker prunes every file in it whose name starts with `llvmcache-`.
    pub fn cache(&self) -> PathBuf {
        self.folder.join("cache")
    }

    /// A file of llspec's own in the cache.
    pub fn cached(&self, key: &[&[u8]]) -> PathBuf {
        let mut hasher = blake3::Hasher::new();
        for part in key.iter().chain([&self.version.as_bytes()]) {
            hasher.update(&part.len().to_le_bytes()).update(part);
        }
        self.cache().join(format!("llvmcache-llspec-{}", hasher.finalize().to_hex()))
    }

    /// A folder for one link's files.
    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        Ok(tempfile::Builder::new().prefix("link-").tempdir_in(&self.folder)?)
    }
}
