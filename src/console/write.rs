//! Writes files whole or not at all.

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::emit::view::BANNER;
use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Writes every file beside its place, and only then renames them all. None may replace one of `inputs`.
pub fn write<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>, inputs: &[PathBuf]) -> Result<()> {
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let (mut staged, mut devices) = (Vec::new(), Vec::new());
    for (path, bytes) in files {
        // Writing to a link changes the file that it names.
        let place = path.canonicalize().unwrap_or_else(|_| path.clone());
        if place.is_dir() {
            return Err(failed(&path, io::ErrorKind::IsADirectory.into()));
        } else if place.exists() && !place.is_file() {
            devices.push((path, bytes));
        } else if inputs.contains(&place) {
            let message = format!("the output `{}` would overwrite an input", path.display());
            return Err(Diagnostic::new(message).help("choose another place with `-o`").refused());
        } else if is_users_header(&place, bytes) {
            let message =
                format!("the header would overwrite `{}`, which llspec did not write", path.display());
            return Err(Diagnostic::new(message)
                .help("choose another folder with `-o`, or `--name`")
                .refused());
        } else {
            staged.push((stage(&place, bytes).map_err(|error| failed(&path, error))?, place));
        }
    }
    devices.into_iter().try_for_each(|(path, bytes)| fs_err::write(path, bytes))?;
    staged.into_iter().try_for_each(|(file, place)| file.persist(&place).map_err(|e| failed(&place, e.error)))
}

/// The default name for the header of `kernel.c` is the very one that its author would choose.
fn is_users_header(place: &Path, new: &[u8]) -> bool {
    let is_ours = |bytes: &[u8]| bytes.starts_with(BANNER.as_bytes());
    is_ours(new) && std::fs::read(place).is_ok_and(|old| !old.is_empty() && !is_ours(&old))
}

fn stage(place: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = place.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder)?;
    // The user's umask applies, as it does to any new file.
    let permissions = Permissions::from_mode(0o666);
    let mut file =
        tempfile::Builder::new().prefix(".llspec-").permissions(permissions).tempfile_in(folder)?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

fn failed(path: &Path, error: io::Error) -> Error {
    Diagnostic::new(format!("cannot write `{}`: {error}", path.display())).refused()
}
