//! Each way for the child to die becomes a message.

use super::{files, kernel};
use crate::support::Folder;

/// Stands in for a function of LLVM's, and fails in x8's code generation as `HOW` says.
const FAULT: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int recurse(volatile char *above) { volatile char frame[4096] = {*above}; return recurse(frame) + frame[1]; }

int LLVMTargetMachineEmitToMemoryBuffer(void *machine, void *module, int kind, char **error, void **out) {
    void *(*find)(void *, const char *) = dlsym(RTLD_NEXT, "LLVMGetNamedFunction");
    void *function = find(module, "inner_x8");
    if (function && !((int (*)(void *))dlsym(RTLD_NEXT, "LLVMIsDeclaration"))(function)) {
        const char *how = getenv("HOW");
        if (!strcmp(how, "null")) *(volatile int *)0 = 0;
        if (!strcmp(how, "stack")) recurse("");
        if (!strcmp(how, "abort")) abort();
        if (!strcmp(how, "kill")) raise(SIGKILL);
        if (!strcmp(how, "exit")) exit(0);
        if (!strcmp(how, "slow")) sleep(2);
        ((void (*)(const char *, int))dlsym(RTLD_NEXT, "_ZN4llvm18report_fatal_errorEPKcb"))("Cannot select", 0);
    }
    int (*real)(void *, void *, int, char **, void **) = dlsym(RTLD_NEXT, __func__);
    return real(machine, module, kind, error, out);
}
"#;

fn faulty() -> Folder {
    let folder = kernel();
    folder
        .write("fault.c", FAULT)
        .write("tmp/.keep", "")
        .run("clang-22 -w -shared -fPIC fault.c -o fault.so");
    folder
}

fn crash(folder: &Folder, line: &str, how: &str) -> String {
    let mut command = folder.command(line);
    command.env("LD_PRELOAD", folder.path("fault.so")).env("HOW", how).env("TMPDIR", folder.path("tmp"));
    String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_crash_names_its_stage_and_variant_and_can_be_reproduced() {
    let folder = faulty();
    folder.run("llspec k.ll --lanes 1,8 -o out");
    let before = files(&folder, "out");
    let mut message = String::new();
    for (how, jobs, reason) in [
        ("null", 4, "segmentation fault"),
        ("stack", 4, "stack overflow"),
        ("abort", 4, "aborted"),
        ("kill", 1, "lack of memory"),
        ("exit", 1, "exited"),
        ("fatal", 4, "Cannot select"),
    ] {
        message = crash(&folder, &format!("llspec k.ll --lanes 1,4,8 --jobs {jobs} -o out"), how);
        assert!(
            ["stage `codegen`", "variant x8", reason].iter().all(|words| message.contains(words)),
            "{message}"
        );
        assert_eq!(files(&folder, "out"), before);
    }

    let script = message.split_whitespace().last().unwrap();
    let bin = std::path::Path::new(crate::support::LLSPEC).parent().unwrap().display();
    let again = crash(&folder, &format!("env 'PATH={bin}:/usr/bin:/bin' sh {script}"), "fatal");
    assert_eq!(again.lines().next(), message.lines().next());
}

#[test]
fn a_terminal_gets_progress_and_colours() {
    let folder = faulty();
    let line = format!("'{}' k.ll --lanes 8", crate::support::LLSPEC);
    crash(&folder, &format!("env -u NO_COLOR TERM=xterm script -qec \"{line}\" screen"), "slow");
    let screen = folder.read("screen");
    assert!(screen.contains("Specializing k") && screen.contains("x8: codegen"), "{screen}");
    assert!(screen.contains("\x1b[1m\x1b[31merror"), "{screen}");
}
