//! Facts about a crate that its files do not hold. Each is an empty file beside its rlib.

use crate::diagnostic::Result;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy)]
pub enum Note {
    /// rustc optimized it, which a profile may ask for only some crates.
    Optimized,
    /// It is llspec-rt or depends on it, so its users may instantiate marked functions.
    Marked,
}

impl Note {
    pub fn is_on(self, library: &Path) -> bool {
        self.path(library).exists()
    }

    /// A crate's file name holds a hash of its profile and dependencies, so a note never turns false.
    pub fn put_on(self, library: &Path) -> Result<()> {
        Ok(fs_err::write(self.path(library), "")?)
    }

    fn path(self, library: &Path) -> PathBuf {
        library.with_extension(match self {
            Self::Optimized => "optimized",
            Self::Marked => "marked",
        })
    }
}
