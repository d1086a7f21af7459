//! The files that users' builds need. The binary holds them, so that it works wherever it is copied.

use crate::console;
use crate::diagnostic::{Diagnostic, Result};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const INCLUDE: &str = "include";
pub const HOOK: &str = "lib/llspec/clang-hook.so";
const CMAKE: &str = "lib/cmake/llspec";

/// Each file by its path under an installation prefix.
const PUBLIC: &[(&str, &[u8])] = &[
    ("include/llspec.h", include_bytes!("../../../runtime/llspec.h")),
    ("include/llspec_query.h", include_bytes!("../../../runtime/llspec_query.h")),
    ("lib/cmake/llspec/llspec-config.cmake", include_bytes!("../../../runtime/cmake/llspec-config.cmake")),
];
const PRIVATE: &[(&str, &[u8])] = &[(HOOK, include_bytes!(concat!(env!("OUT_DIR"), "/clang-hook.so")))];

// The arguments of `llspec runtime`.
#[derive(clap::Args, Clone, Debug)]
pub struct Runtime {
    /// The folder to print
    #[arg(default_value = "include")]
    folder: Folder,
    /// First copy the headers and the CMake package under this prefix, such as /usr/local
    #[arg(long, value_name = "PREFIX")]
    install: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Folder {
    /// The C headers
    Include,
    /// The CMake package
    Cmake,
}

impl Runtime {
    /// Prints the folder, once its files are there.
    pub fn run(self) -> Result<ExitCode> {
        let prefix =
            self.install.map_or_else(unpack, |prefix| write(&prefix, PUBLIC.iter()).map(|()| prefix))?;
        let folder = match self.folder {
            Folder::Include => INCLUDE,
            Folder::Cmake => CMAKE,
        };
        console::print(&format!("{}\n", prefix.join(folder).display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A prefix in the user's cache that holds every file. Its name comes from their contents.
pub fn unpack() -> Result<PathBuf> {
    let files = || PUBLIC.iter().chain(PRIVATE);
    let mut hasher = blake3::Hasher::new();
    files().for_each(|(_, bytes)| _ = hasher.update(bytes));
    let help = "set XDG_CACHE_HOME to a folder that llspec may write to";
    let cache =
        dirs::cache_dir().ok_or_else(|| Diagnostic::new("there is no cache folder").help(help).refused())?;
    let prefix = cache.join("llspec").join(format!("runtime-{:.16}", hasher.finalize().to_hex().as_str()));
    let missing: Vec<_> = files().filter(|(path, _)| !prefix.join(path).exists()).collect();
    if !missing.is_empty() {
        write(&prefix, missing.into_iter()).map_err(|error| error.diagnostic.help(help).refused())?;
    }
    Ok(prefix)
}

fn write<'a>(prefix: &Path, files: impl Iterator<Item = &'a (&'a str, &'a [u8])>) -> Result<()> {
    console::write(files.map(|&(path, bytes)| (prefix.join(path), bytes)), &[])
}
