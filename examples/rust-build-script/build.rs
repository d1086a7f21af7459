//! Compiles src/kernel.rs to bitcode, specializes it, and links the library that llspec writes.

use std::env::var;
use std::process::Command;

fn run(command: &mut Command) {
    assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
}

fn main() {
    let [rustc, target, out] = ["RUSTC", "TARGET", "OUT_DIR"].map(|name| var(name).expect("cargo sets it"));
    // With `linker-plugin-lto`, rustc stops before it vectorizes for the baseline.
    run(Command::new(rustc)
        .args(["src/kernel.rs", "--edition=2024", "--crate-type=lib", "--target", &target, "--out-dir", &out])
        .args(["-O", "-Clinker-plugin-lto", "-Ccodegen-units=1", "--emit=llvm-bc"]));
    run(Command::new("llspec").args([&format!("{out}/kernel.bc"), "--multiversion", "bits", "-o", &out]));
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-lib=static=kernel");
    println!("cargo::rerun-if-changed=src/kernel.rs");
}
