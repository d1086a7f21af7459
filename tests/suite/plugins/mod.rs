//! Plugins, `llspec.eval` and the queries.

mod eval;
mod loading;
mod steps;

use crate::support::Folder;
use assert_cmd::Command;

const INPUTS: &str = "$ROOT/tests/suite/plugins/inputs";

/// A command with a cache that the tests share, so that each plugin is built once.
fn cached(folder: &Folder, line: &str) -> Command {
    let mut command = folder.command(line);
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// The messages of a command that must be refused.
fn refusal(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.assert().code(1).get_output().stderr).into()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// The lines of IR that call a function with this in its name.
fn calls<'a>(ir: &'a str, name: &str) -> Vec<&'a str> {
    let callee = |line: &'a str| line.split_once("call ").or(line.split_once("invoke "))?.1.split_once('@');
    ir.lines()
        .filter(|line| callee(line).is_some_and(|(_, rest)| rest.split('(').next().unwrap().contains(name)))
        .collect()
}

#[test]
fn queries_are_constants_in_a_variant_and_plain_elsewhere() {
    let folder = Folder::new();
    let ask = "#include <llspec.h>
        LLSPEC_SPECIALIZE const char *name(void) { return llspec_variant_name(); }
        LLSPEC_SPECIALIZE unsigned facts(void) {
          return llspec_vector_bits() * 1000 + llspec_variant_lanes() * 100 + llspec_has_feature(\"sse4.1\") * 10
                 + llspec_has_feature(\"neon\");
        }";
    let main = "#include <llspec.h>
        #include <stdio.h>
        const char *name(void);
        unsigned facts(void);
        int main(void) { printf(\"%s %u %d\", name(), facts(), llspec_has_feature(\"sse2\")); return 0; }";
    folder.write("ask.c", ask).write("main.c", main);
    // Even optimized input still has the calls, and two files each have their own copy of a query.
    folder.run("clang-22 -O2 -I$ROOT/runtime -c -emit-llvm main.c ask.c");
    folder.run("llspec main.bc ask.bc --variant wide:lanes=3,features=+sse4.2 --emit ll,lib -o out");
    assert_eq!(calls(&folder.read("out/main.wide.ll"), "llspec_"), [""; 0]);
    folder.run("clang-22 out/libmain.a -o specialized");
    assert_eq!(folder.run("./specialized"), "wide 128310 0");
    folder.run("gcc -std=c89 -pedantic -Wall -Wextra -Werror -I$ROOT/runtime main.c ask.c -o plain");
    assert_eq!(folder.run("./plain"), "generic 128100 0");

    folder.write("ask.c", ask.replace("sse4.1", "sse41"));
    assert_has(&folder.stderr("llspec ask.c --lanes 8", 1), &["`sse41`, which is not a feature", "facts"]);
}
