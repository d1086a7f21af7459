//! Finds out what each plugin registers, building it first if it is source.

mod build;
mod cache;

use super::contain;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::dynamic::child::Limits;
use crate::llvm::dynamic::{abi, library};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub struct Plugin {
    /// As the user wrote it.
    pub name: PathBuf,
    pub library: PathBuf,
    /// In the order in which it registers them.
    pub steps: Vec<Declared>,
}

#[derive(Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    pub arity: usize,
    pub tactic: bool,
}

/// A plugin that is named twice is loaded once.
pub fn plugins(names: &[PathBuf], limits: Limits) -> Result<Vec<Plugin>> {
    let (mut plugins, mut seen) = (Vec::new(), HashSet::new());
    for name in names {
        let _span = tracing::info_span!("load").entered();
        // With a full path, the dynamic linker does not search for another library of that name.
        let path = std::fs::canonicalize(name)
            .map_err(|error| refusal(name, &format!("cannot be read: {error}")).refused())?;
        let path =
            if path.ends_with("Cargo.toml") { path.with_file_name("").components().collect() } else { path };
        if seen.insert(path.clone()) {
            let is_source = path.is_dir() || path.extension().is_some_and(|extension| extension == "rs");
            let library = if is_source { cache::library(name, &path)? } else { path };
            plugins.push(Plugin { name: name.clone(), steps: steps(name, &library, limits)?, library });
        }
    }
    Ok(plugins)
}

fn refusal(plugin: &Path, message: &str) -> Diagnostic {
    Diagnostic::new(format!("the plugin {} {message}", plugin.display()))
}

fn steps(name: &Path, path: &Path, limits: Limits) -> Result<Vec<Declared>> {
    let declare = |step: library::Registered| Declared {
        name: step.name,
        arity: step.arity as usize,
        tactic: step.kind != abi::PRIM_STEP,
    };
    let steps: Vec<_> =
        contain::run(limits, || library::open(path).map(|steps| steps.into_iter().map(declare).collect()))
            .map_err(|(message, help)| Diagnostic { help, ..refusal(name, &message) }.refused())?
            .map_err(|message| {
                refusal(name, &message)
                    .help("name its Rust file or its crate's folder, and llspec builds it for this version")
                    .refused()
            })?;
    if steps.is_empty() {
        return Err(refusal(name, "registers no step")
            .help("mark a function with #[llspec_plugin::step]")
            .refused());
    }
    Ok(steps)
}
