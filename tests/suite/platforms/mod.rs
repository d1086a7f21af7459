//! One kernel on every CPU, system and object format that can be run or linked here.

mod foreign;
mod intrinsics;
mod linux;

use crate::support::Folder;

/// What main.c computes with the unspecialized kernel.
const DIGEST: &str = "57007538561";

/// A folder with main.c, and with the kernel specialized from IR that clang made with these flags.
fn specialized(clang: &str, llspec: &str) -> Folder {
    let folder = Folder::new();
    folder.write("kernel.c", include_str!("kernel.c")).write("main.c", include_str!("main.c"));
    folder.run(&format!("clang-22 {clang} -O2 -Xclang -disable-llvm-passes -emit-llvm -c kernel.c"));
    folder.run(&format!("llspec kernel.bc {llspec}"));
    folder
}

/// What a run of main.c prints before the digest, which must be right.
#[track_caller]
fn choice(folder: &Folder, command: &str) -> String {
    let output = folder.run(command);
    let choice =
        output.trim_end().strip_suffix(DIGEST).unwrap_or_else(|| panic!("{command} prints {output}"));
    choice.trim_end().into()
}
