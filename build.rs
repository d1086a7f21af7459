//! Compiles the C++ bindings for what LLVM's C API lacks.

use std::{env, fs, process::Command};

fn main() {
    let config = env::var("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys names the llvm-config that it used");
    let output = Command::new(config).arg("--cxxflags").output().expect("llvm-config runs");
    let mut build = cc::Build::new();
    for flag in String::from_utf8_lossy(&output.stdout).split_whitespace() {
        // As system headers, LLVM's own warnings stay quiet.
        build.flag(flag.strip_prefix("-I").map_or(flag.into(), |folder| format!("-isystem{folder}")));
    }
    let mut sources: Vec<_> =
        fs::read_dir("src/llvm/shim").expect("the shim").flatten().map(|f| f.path()).collect();
    sources.sort();
    build.cpp(true).debug(false).files(sources).compile("llspec_shim");
    println!("cargo::rerun-if-changed=src/llvm/shim");
}
