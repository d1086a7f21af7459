//! Built plugins, by the contents of their sources.
//!
//! A plugin's first file names a list of the inputs that its last build read. Their contents name the library.

use super::build::{self, Inputs};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::dynamic::library::user;
use fs_err as fs;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The library for a Rust file or a crate's folder.
pub fn library(name: &Path, source: &Path) -> Result<PathBuf> {
    let (root, first) = match source.is_dir() {
        true => (source, source.join("Cargo.toml")),
        false => (source.parent().expect("a file has a folder"), source.into()),
    };
    if !first.exists() {
        return Err(super::refusal(name, "is a folder with no Cargo.toml").refused());
    }
    let folder = folder()?;
    let mut key = build::fingerprint();
    key.update(first.file_name().unwrap_or_default().as_encoded_bytes())
        .update(b"\0")
        .update(&fs::read(&first)?);
    if source.is_dir() {
        // Cargo lists a dependency's files by their full paths, which another checkout does not share.
        key.update(source.as_os_str().as_encoded_bytes());
    }
    let list = folder.join(format!("{}.inputs", key.finalize()));
    let path_for = |inputs: &Inputs| {
        let mut key = key.clone();
        for file in &inputs.files {
            // A file that is missing now may have been missing then.
            key.update(blake3::hash(&fs::read(root.join(file)).unwrap_or(b"\0missing".into())).as_bytes());
        }
        for variable in &inputs.variables {
            key.update(format!("{variable}={:?}", std::env::var_os(variable)).as_bytes());
        }
        folder.join(format!("{}.{}", key.finalize(), std::env::consts::DLL_EXTENSION))
    };
    let cached =
        || Some(path_for(&postcard::from_bytes(&fs::read(&list).ok()?).ok()?)).filter(|path| path.is_file());
    if let Some(library) = cached() {
        return Ok(library);
    }

    // In a parallel build, one llspec compiles and the others wait for it.
    let lock = fs::File::create(folder.join("lock"))?;
    lock.file().lock()?;
    if let Some(library) = cached() {
        return Ok(library);
    }
    let (scratch, started) = (tempfile::tempdir_in(&folder)?, SystemTime::now());
    let (built, inputs) = build::plugin(name, source, &folder, scratch.path())?;
    let library = path_for(&inputs);
    let edited = |file: &&PathBuf| {
        let modified = fs::metadata(root.join(file)).and_then(|file| file.modified());
        !file.ends_with("Cargo.lock")
            && modified.is_ok_and(|time| (started..SystemTime::now()).contains(&time))
    };
    if let Some(file) = inputs.files.iter().find(edited) {
        return Err(super::refusal(name, &format!("was being built when {} changed", file.display()))
            .help("run llspec again")
            .refused());
    }
    let [new_library, new_list] = ["library", "inputs"].map(|name| scratch.path().join(name));
    fs::copy(built, &new_library)?;
    fs::rename(new_library, &library)?;
    fs::write(&new_list, crate::plugin::contain::encode(&inputs))?;
    fs::rename(new_list, list)?;
    Ok(library)
}

/// The cache. llspec runs what it finds there, so nobody else may be able to write to it.
fn folder() -> Result<PathBuf> {
    let help = "set XDG_CACHE_HOME to a folder of your own";
    let cache =
        dirs::cache_dir().ok_or_else(|| Diagnostic::new("there is no cache folder").help(help).refused())?;
    let folder = cache.join("llspec/plugins");
    let refusal = |problem: String| {
        Diagnostic::new(format!("the plugin cache {} {problem}", folder.display())).help(help).refused()
    };
    std::fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&folder)
        .map_err(|error| refusal(format!("cannot be made: {error}")))?;
    let metadata = fs::metadata(&folder)?;
    if metadata.uid() != user() || metadata.mode() & 0o022 != 0 {
        return Err(refusal("can be changed by another user".into()));
    }
    Ok(folder)
}
