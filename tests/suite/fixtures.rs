//! Runs each file in ir-fixtures. As in LLVM's own tests, its `RUN:` lines are commands in which `%s` is the
//! file, and FileCheck compares their output with its `CHECK` lines.

use crate::support::{Folder, project};
use std::fs;

fn run_all(folder: &str) {
    let files = fs::read_dir(project(folder)).unwrap().map(|file| file.unwrap().path());
    let mut failures = String::new();
    for path in files.filter(|path| path.is_file()) {
        let text = fs::read_to_string(&path).unwrap();
        let lines: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once(" RUN: ")?.1)).collect();
        assert!(!lines.is_empty(), "{} expects nothing", path.display());
        let script = lines
            .join("\n")
            .replace("%s", "\"$FIXTURE\"")
            .replace("FileCheck", "FileCheck-22 --dump-input=never");
        let output = Folder::new().shell(&script).env("FIXTURE", &path).output().unwrap();
        if !output.status.success() {
            failures += &format!("{}:\n{}\n", path.display(), String::from_utf8_lossy(&output.stderr));
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn ir() {
    run_all("ir-fixtures");
}

#[test]
fn lane_loops() {
    run_all("ir-fixtures/lanes");
}
