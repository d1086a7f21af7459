//! Finds clang, and asks it for IR.

use super::runtime;
use crate::diagnostic::{Diagnostic, Result};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

/// The version of llspec's LLVM.
const OWN: u32 = 22;
/// The first clang whose IR llspec is known to read.
const OLDEST: u32 = 14;

/// Asks for IR that no pass has touched: what is vectorized for the baseline stays slow.
pub const UNTOUCHED: [&str; 4] = ["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"];

/// A clang that has llspec's headers on its include path.
pub struct Clang {
    program: PathBuf,
    /// Where llspec's files are unpacked.
    pub runtime: PathBuf,
}

impl Clang {
    /// The clang of llspec's own LLVM, which alone can load the hook and read llspec's bitcode.
    pub fn matching() -> Result<Self> {
        Self::find(OWN)
    }

    /// The newest clang whose IR llspec reads.
    pub fn readable() -> Result<Self> {
        Self::find(OLDEST)
    }

    fn find(oldest: u32) -> Result<Self> {
        let program = match env::var_os("LLSPEC_CLANG").filter(|name| !name.is_empty()) {
            Some(name) => which::which(&name).map_err(|_| {
                Diagnostic::new(format!("LLSPEC_CLANG names `{}`, which is not a program", name.display()))
            }),
            None => (oldest..=OWN).rev().find_map(locate).ok_or_else(|| {
                Diagnostic::new(format!("clang {OWN} is needed for C and C++, and is not on PATH"))
            }),
        };
        let install = match env::consts::OS {
            "macos" => format!("brew install llvm@{OWN}"),
            _ => format!("sudo apt-get install clang-{OWN}"),
        };
        let help = format!("run `{install}`, or set LLSPEC_CLANG to the path of clang {OWN}");
        Ok(Self {
            program: program.map_err(|error| error.help(help).refused())?,
            runtime: runtime::unpack()?,
        })
    }

    /// A command with these flags, which draw no warning where they have no use, as in a link.
    pub fn command(&self, quiet: &[&OsStr]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["--start-no-unused-arguments", "-idirafter"]).arg(self.runtime.join(runtime::INCLUDE));
        command.args(quiet).arg("--end-no-unused-arguments");
        command
    }

    /// A command that compiles a source to [`UNTOUCHED`] IR.
    pub fn front_end(&self, flags: &[impl AsRef<OsStr>], source: &Path, bitcode: &Path) -> Command {
        let mut command = self.command(&[]);
        command.args(flags).args(UNTOUCHED).arg("-o").arg(bitcode);
        // A name that starts with a dash would be read as a flag.
        let dashed = source.as_os_str().as_encoded_bytes().starts_with(b"-");
        command.arg(Path::new(if dashed { "." } else { "" }).join(source));
        command
    }
}

/// A plain `clang` shows its version in its resource folder. Running it would slow every compile.
fn locate(version: u32) -> Option<PathBuf> {
    let has_version = |program: &PathBuf| {
        let resources = format!("../lib/clang/{version}");
        program.canonicalize().is_ok_and(|real| real.with_file_name(resources).is_dir())
    };
    which::which(format!("clang-{version}"))
        .ok()
        .or_else(|| which::which_all("clang").ok()?.find(has_version))
}

/// Whether clang compiles this file as C, C++ or Objective-C.
pub fn is_source(path: &Path) -> bool {
    const EXTENSIONS: [&str; 12] = ["c", "i", "cc", "cp", "cpp", "cxx", "c++", "C", "CPP", "ii", "m", "mm"];
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known))
}

/// Runs each source's command, one for each core at a time, and starts no thread.
pub fn compile(jobs: &mut [(&Path, Command)]) -> Result<()> {
    for batch in jobs.chunks_mut(thread::available_parallelism().map_or(1, usize::from)) {
        let children: Vec<_> = batch.iter_mut().map(|(source, command)| (source, command.spawn())).collect();
        let ended: Vec<_> =
            children.into_iter().map(|(source, child)| Ok((source, child?.wait()?))).collect();
        let ended = ended.into_iter().collect::<Result<Vec<_>>>()?;
        if let Some((source, _)) = ended.iter().find(|(_, status)| !status.success()) {
            return Err(Diagnostic::new(format!("clang could not compile `{}`", source.display())).refused());
        }
    }
    Ok(())
}
