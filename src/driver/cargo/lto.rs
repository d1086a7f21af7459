//! Compiles the bitcode that the final link cannot.

use super::note::Note;
use super::objects::Input;
use super::session::{Link, Session};
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::process::output;
use crate::output::File;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Takes bitcode out of the inputs, and returns it as objects. A linker that reads bitcode is left all that
/// it would compile at the right level.
pub fn compile(
    inputs: &mut [Input],
    reads_bitcode: bool,
    session: &Session,
    link: &Link,
) -> Result<Vec<File>> {
    let (mut optimized, mut rest) = (Vec::new(), Vec::new());
    for input in inputs {
        if link.level == 0 && Note::Optimized.is_on(&input.path) {
            optimized.extend(input.take_bitcode());
        } else if !reads_bitcode {
            rest.extend(input.take_bitcode());
        }
    }
    let groups = [(3, optimized), (link.level, rest)].into_iter().filter(|(_, files)| !files.is_empty());
    groups.map(|(level, files)| thin_lto(&files, level, session, link)).collect()
}

/// The flag with which lld compiles only the modules that have changed.
pub fn cache_flag(session: &Session) -> OsString {
    let mut flag = OsString::from("--thinlto-cache-dir=");
    flag.push(session.cache());
    flag
}

fn thin_lto(files: &[File], level: u8, session: &Session, link: &Link) -> Result<File> {
    let (scratch, name) = (session.scratch()?, format!("{}.O{level}.o", link.crate_name));
    let mut lld = Command::new(lld(&link.rustc)?);
    lld.current_dir(&scratch).args(["-flavor", "gnu", "--relocatable", "-o", &name]);
    lld.arg(format!("--lto-O{level}")).arg(format!("--lto-CGO{level}")).arg(cache_flag(session));
    for (count, file) in files.iter().enumerate() {
        fs_err::write(scratch.path().join(count.to_string()), &file.bytes)?;
        lld.arg(count.to_string());
    }
    output(&mut lld)?;
    Ok(File { bytes: fs_err::read(scratch.path().join(&name))?, name })
}

/// The lld that comes with rustc. A distribution's rustc uses the system's.
fn lld(rustc: &Path) -> Result<PathBuf> {
    let libraries = output(Command::new(rustc).arg("--print=target-libdir"))?;
    let own = Path::new(String::from_utf8_lossy(&libraries).trim_end()).with_file_name("bin/rust-lld");
    let system = format!("lld-{}", inkwell::support::get_llvm_version().0);
    which::which(own).or_else(|_| which::which(&system)).map_err(|_| {
        Diagnostic::new("this rustc comes without rust-lld").help(format!("install {system}")).refused()
    })
}
