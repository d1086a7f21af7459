//! How plugins are found, built and cached.

use super::{INPUTS, assert_has, cached, refusal};
use crate::support::Folder;
use assert_cmd::Command;
use std::fs;
use std::os::unix::fs::PermissionsExt;

const KERNEL: &str = "
    target triple = \"x86_64-unknown-linux-gnu\"
    declare i32 @answer(i32)
    define i32 @kernel() \"llspec.specialize\" {
      %result = call i32 @answer(i32 7)
      ret i32 %result
    }";
const LLSPEC: &str = "llspec k.ll --lanes 4 --emit ll -o out";

#[track_caller]
fn assert_answer(folder: &Folder, command: &mut Command, answer: u32) {
    command.assert().success();
    assert_has(&folder.read("out/k.x4.ll"), &[&format!("ret i32 {answer}\n")]);
}

#[test]
fn a_library_is_loaded_only_if_it_is_named_and_of_this_version() {
    let folder = Folder::new();
    folder.write("k.ll", KERNEL).write("text.so", "text");
    let flags = "-shared -fPIC -Wall -Wextra -Werror -I$ROOT/runtime/llspec-plugin/include";
    for (name, option) in
        [("a", ""), ("b", ""), ("old", "-DABI=0"), ("twice", "-DCOPIES=2"), ("none", "-DCOPIES=0")]
    {
        folder.run(&format!("clang-22 {flags} {option} {INPUTS}/answer.c -o {name}.so"));
    }
    folder.run(LLSPEC);
    assert_has(&folder.read("out/k.x4.ll"), &["call i32 @answer"]);
    assert_answer(&folder, &mut folder.command(&format!("{LLSPEC} --load a.so --load ./a.so")), 407);
    for (plugins, message) in [
        (
            "old.so",
            "the plugin old.so was built for version 0 of the plugin ABI, but this llspec has version 1",
        ),
        ("twice.so", "`answer` is registered twice: by twice.so, then by twice.so"),
        ("a.so --load b.so", "`answer` is registered twice: by a.so, then by b.so"),
        ("none.so", "the plugin none.so registers no step"),
        ("text.so", "the plugin text.so cannot be loaded"),
        // The dynamic linker would find this one.
        ("libm.so.6", "libm.so.6"),
    ] {
        assert_has(&folder.stderr(&format!("{LLSPEC} --load {plugins}"), 1), &[message]);
        assert_has(&folder.read("out/k.x4.ll"), &["ret i32 407"]);
    }
    fs::remove_dir_all(folder.path("out")).unwrap();
    folder.write("llspec.toml", "version = 1\nplugins = [\"b.so\"]\n");
    assert_answer(&folder, &mut folder.command(LLSPEC), 407);
}

const PLUGIN: &str = "mod base;\n#[llspec_plugin::step]\nfn answer(n: u32) -> u32 { base::BASE + n }\n";

/// The plugin is built when its contents are new, and otherwise needs no compiler.
fn is_cached_by_content(folder: &Folder, plugin: &str, module: &str) {
    let llspec = |compilers: bool| {
        let mut command = cached(folder, &format!("{LLSPEC} --load '{plugin}'"));
        command.env("CARGO_NET_OFFLINE", "true");
        if !compilers {
            command.env("RUSTC", "missing").env("CARGO", "missing");
        }
        command
    };
    // No earlier run of the tests has cached this.
    let write =
        |base: &str| folder.write(module, format!("// {:?}\npub const BASE: u32 = {base};", folder.path("")));
    folder.write("k.ll", KERNEL);
    write("10");
    assert_answer(folder, &mut llspec(true), 17);
    write("20");
    assert_has(&refusal(&mut llspec(false)), &["needs `missing` to build"]);
    assert_answer(folder, &mut llspec(true), 27);
    write("10");
    assert_answer(folder, &mut llspec(false), 17);
}

#[test]
fn a_rust_file_is_cached_by_content() {
    let folder = Folder::new();
    folder.write("my plugins/réponse 1.rs", format!("\u{feff}{}", PLUGIN.replace('\n', "\r\n")));
    is_cached_by_content(&folder, "my plugins/réponse 1.rs", "my plugins/base.rs");
    folder.write("broken.rs", "fn f() -> u32 { true }");
    let messages = refusal(&mut cached(&folder, &format!("{LLSPEC} --load broken.rs")));
    assert_has(&messages, &["the plugin broken.rs does not compile", "mismatched types"]);
}

#[test]
fn a_crate_is_cached_by_content() {
    let folder = Folder::new();
    let manifest = "[package]\nname = 'my-steps'\nedition = '2024'\n[dependencies]\nllspec-plugin = '0.1'\n";
    folder.write("my steps/Cargo.toml", manifest).write("my steps/src/lib.rs", PLUGIN);
    is_cached_by_content(&folder, "my steps", "my steps/src/base.rs");
}

#[test]
fn a_cache_that_others_can_write_to_is_refused() {
    let folder = Folder::new();
    folder.write("k.ll", KERNEL).write("p.rs", PLUGIN);
    let mut llspec = folder.command(&format!("{LLSPEC} --load p.rs"));
    llspec.env("XDG_CACHE_HOME", folder.path("cache")).env("RUSTC", "missing");
    assert_has(&refusal(&mut llspec), &["needs `missing` to build"]);
    let cache = folder.path("cache/llspec/plugins");
    assert_eq!(cache.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    fs::set_permissions(cache, fs::Permissions::from_mode(0o777)).unwrap();
    assert_has(&refusal(&mut llspec), &["can be changed by another user"]);
}
