//! A cargo project in a scratch folder.

use crate::support::{Folder, LLSPEC, project};
use assert_cmd::Command;
use std::env;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

/// Projects take turns in one target folder, so that the macros' dependencies are built once.
const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cargo");

pub struct Project {
    folder: Folder,
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    /// A copy of a folder of this repository, which resolves to the crates that llspec itself has locked.
    pub fn copy(source: &str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|failed| failed.into_inner());
        let folder = Folder::new();
        folder.run(&format!("cp -r $ROOT/{source}/. $ROOT/Cargo.lock ."));
        let manifest =
            folder.read("Cargo.toml").replace("../../runtime", project("runtime").to_str().unwrap());
        folder.write("Cargo.toml", manifest);
        Self { folder, _turn }
    }

    /// A shell's command line that finds the `llspec` and `cargo llspec` under test.
    pub fn command(&self, line: &str) -> Command {
        let path = env::var_os("PATH").unwrap();
        let path = [Path::new(LLSPEC).parent().unwrap().into()].into_iter().chain(env::split_paths(&path));
        let mut command = self.folder.command("sh -c");
        command.arg(line).env("TARGET", TARGET);
        command.env("PATH", env::join_paths(path).unwrap()).env_remove("RUSTFLAGS");
        command.envs([
            ("CARGO_TARGET_DIR", TARGET),
            ("CARGO_NET_OFFLINE", "true"),
            ("CARGO_TERM_COLOR", "never"),
        ]);
        command
    }

    /// Runs a command line that must end with this status, and returns its output and its messages.
    pub fn ends(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).assert().code(status).get_output().clone();
        (String::from_utf8_lossy(&output.stdout).into(), String::from_utf8_lossy(&output.stderr).into())
    }

    pub fn run(&self, line: &str) -> String {
        self.ends(line, 0).0
    }
}

impl Deref for Project {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}
