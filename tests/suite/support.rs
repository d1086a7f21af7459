//! A scratch folder in which tests write files and run commands.

use assert_cmd::Command;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub const LLSPEC: &str = env!("CARGO_BIN_EXE_llspec");

/// A file of this repository.
pub fn project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command line, split as a shell splits it. `llspec` is the one under test, and `$ROOT` the repository.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut words = words.iter().map(|word| match word.as_str() {
            "llspec" => LLSPEC.into(),
            word => word.replace("$ROOT", env!("CARGO_MANIFEST_DIR")),
        });
        let program: String = words.next().unwrap();
        let mut command =
            Command::new(if program.starts_with("./") { self.path(program) } else { program.into() });
        command.args(words).current_dir(self.0.path()).env_remove("LLSPEC_VARIANT");
        command
    }

    /// A bash script that stops at the first failure, with the programs under test first on its path.
    pub fn shell(&self, script: &str) -> Command {
        let programs = Path::new(LLSPEC).parent().unwrap().display();
        let mut command = self.command("bash -e -c");
        command.arg(script).env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
        command.env("LLSPEC_SOURCE", project(""));
        command
    }

    /// Runs a command line that must succeed, and returns what it printed.
    pub fn run(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.command(line).assert().success().get_output().stdout).into()
    }

    /// Runs a command line that must end with this status, and returns its messages.
    pub fn stderr(&self, line: &str, status: i32) -> String {
        String::from_utf8_lossy(&self.command(line).assert().code(status).get_output().stderr).into()
    }
}
