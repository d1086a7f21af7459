//! Compiles the C++ bindings for what LLVM's C API lacks, and the hook that `llspec cc` loads into clang.

use std::{env, fs, path::Path, process::Command};

const PREFIX: &str = "LLVM_SYS_221_PREFIX";
const SHARED: &str = "src/llvm/guards.h";

fn main() {
    println!("cargo::rerun-if-env-changed={PREFIX}");
    let configs = match env::var_os(PREFIX) {
        Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
        None => ["llvm-config-22", "llvm-config22", "llvm-config"].map(Into::into).into(),
    };
    let Some(config) = configs.iter().find(|config| output(config, &["--version"]).starts_with("22.")) else {
        return println!(
            "cargo::error=LLVM 22 is missing: run `sudo apt-get install llvm-22-dev`, or set {PREFIX}"
        );
    };
    let ask = |flags: &[&str]| output(config, flags);
    let mut build = cc::Build::new();
    for flag in ask(&["--cxxflags"]).split_whitespace() {
        // As system headers, LLVM's own warnings stay quiet.
        build.flag(flag.strip_prefix("-I").map_or(flag.into(), |folder| format!("-isystem{folder}")));
    }
    hook(build.cpp(true).debug(false));
    let mut sources: Vec<_> =
        fs::read_dir("src/llvm/shim").expect("the shim").flatten().map(|f| f.path()).collect();
    sources.sort();
    build.files(sources).compile("llspec_shim");
    if env::var_os("CARGO_FEATURE_DYNAMIC_LLVM").is_some() {
        println!("cargo::rustc-flags=-L {} {}", ask(&["--libdir"]), ask(&["--link-shared", "--libs"]));
    }
    println!("cargo::rerun-if-changed=src/llvm/shim");
    println!("cargo::rerun-if-changed={SHARED}");
    // Exporting the shim's copies of LLVM's templates would make `llspec-cc` load LLVM.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-bin=llspec-cc=-Wl,--exclude-libs,ALL");
    }
}

fn output(program: &Path, flags: &[&str]) -> String {
    let printed = Command::new(program).args(flags).output().map(|output| output.stdout);
    String::from_utf8_lossy(&printed.unwrap_or_default()).trim().into()
}

/// The hook links to nothing: it uses the LLVM of the clang that loads it.
fn hook(build: &cc::Build) {
    let source = Path::new("src/llvm/hook/clang.cpp");
    let library = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("clang-hook.so");
    println!("cargo::rerun-if-changed={}", source.display());
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if modified(&library) > modified(source).max(modified(SHARED.as_ref())) {
        return;
    }
    let mut command = build.get_compiler().to_command();
    command.args(["-O1", "-shared", "-fvisibility=hidden"]).arg(source).arg("-o").arg(library);
    if env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        command.arg("-Wl,-undefined,dynamic_lookup");
    }
    assert!(command.status().is_ok_and(|status| status.success()), "cannot compile the clang hook");
}
