//! `llspec cc` is clang itself, with a hook at the start of its optimizer (src/llvm/hook).
//!
//! For a module with marks, the hook runs `llspec cc` again to rewrite the bitcode. Everything else is
//! clang's work, so its flags mean what they always do, and sanitizers see each clone once.

use super::arguments::Arguments;
use super::clang::{self, Clang};
use super::{runtime, sources};
use crate::config::{Flags, Settings};
use crate::diagnostic::Result;
use crate::driver::process::exec;
use crate::options::{Emit, MarkSpec, Scope};
use crate::output::File;
use crate::target::Platform;
use indexmap::IndexSet;
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// How the hook calls back. The target, the source's name and the bitcode's path follow.
const REWRITE: &str = "-llspec-rewrite";

/// Runs `llspec cc` or, with `cxx`, `llspec c++`.
pub fn run(cxx: bool, arguments: Vec<OsString>) -> Result<ExitCode> {
    match &arguments[..] {
        [own @ .., flag, triple, source, bitcode] if flag == REWRITE => {
            rewrite(&Flags::parse_from(own)?, &triple.to_string_lossy(), source.as_ref(), bitcode.as_ref())
        }
        [flag, flags @ ..] if flag == "--ir" => {
            let flags = sources::with_defaults(flags.into(), true);
            exec(Clang::readable()?.command(&[]).args(clang::UNTOUCHED).args(flags))
        }
        _ => launch(&std::env::current_exe()?, cxx, arguments),
    }
}

/// Runs clang, whose hook calls back to the command `llspec`. Nothing here uses LLVM.
pub fn launch(llspec: &Path, cxx: bool, arguments: Vec<OsString>) -> Result<ExitCode> {
    let mut arguments = Arguments::split(arguments);
    let flags = if arguments.own.is_empty() { Flags::default() } else { Flags::parse_from(&arguments.own)? };
    let settings = flags.settings(Path::new(""), "")?;
    if cxx {
        arguments.clang.insert(0, "--driver-mode=g++".into());
    }
    let clang = Clang::matching()?;
    let mut command = hooked(&clang, llspec, &arguments, &settings);

    let sources = arguments.linked_sources();
    if sources.len() > 1 && (!settings.options.marks.is_empty() || may_have_marks(&arguments.clang, &sources))
    {
        return together(&clang, command, &arguments.clang, &sources);
    }
    exec(command.args(arguments.clang))
}

/// Clang with the hook, and with what the hook needs to know.
fn hooked(clang: &Clang, llspec: &Path, arguments: &Arguments, settings: &Settings) -> Command {
    let joined = |flag: &str, path: &Path| OsString::from_iter([flag.as_ref(), path.as_os_str()]);
    let options = &settings.options;
    let mut flags = vec![joined("-fpass-plugin=", &clang.runtime.join(runtime::HOOK))];
    flags.extend(settings.file.iter().chain(&options.plugins).map(|path| joined("-fdepfile-entry=", path)));
    let mut flags = flags.iter().flat_map(|flag| ["-Xclang".as_ref(), flag.as_os_str()]).collect_vec();
    if options.marks.iter().any(|mark| matches!(mark, MarkSpec::Index { .. })) {
        flags.push("-fno-discard-value-names".as_ref());
    }

    // An identifier is part of its symbol, even a mangled one. Any other name may match any symbol.
    let names = options.marks.iter().map(|mark| {
        let (MarkSpec::Function { function, .. } | MarkSpec::Index { function, .. }) = mark;
        if function.chars().all(|c| c.is_alphanumeric() || c == '_') { function } else { "" }
    });
    // So may a plugin's steps.
    let names = names.chain(options.plugins.iter().map(|_| ""));
    // The linker may inline this file's code into another's variant, which must not fuse what this one does not.
    let names = names.chain(arguments.asks_for_lto().then_some("llvm.fmuladd"));
    let callback =
        itertools::chain!([llspec.into(), "cc".into()], arguments.own.iter().cloned(), [REWRITE.into()]);
    let mut command = clang.command(&flags);
    command.env("LLSPEC_HOOK_COMMAND", list(callback)).env("LLSPEC_HOOK_NAMES", list(names));
    command
}

/// Words as the hook reads them.
fn list(words: impl Iterator<Item = impl AsRef<OsStr>>) -> OsString {
    words.flat_map(|word| [word.as_ref().to_owned(), "\x1f".into()]).collect()
}

/// Whether llspec is named in a flag, a source, or a header that one includes by a relative path in quotes.
fn may_have_marks(words: &[OsString], sources: &[usize]) -> bool {
    let names_llspec = |text: &str| ["llspec.", "LLSPEC_"].iter().any(|name| text.contains(name));
    let mut files: IndexSet<PathBuf> = sources.iter().map(|&at| words[at].clone().into()).collect();
    let mut next = 0;
    while let Some(file) = files.get_index(next).cloned() {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap_or_default()).into_owned();
        if names_llspec(&text) {
            return true;
        }
        let included =
            text.lines().filter(|line| line.contains("include")).filter_map(|line| line.split('"').nth(1));
        files.extend(
            included
                .filter_map(|name| file.with_file_name(name).canonicalize().ok())
                .filter(|path| path.is_file()),
        );
        next += 1;
    }
    words.iter().any(|word| names_llspec(&word.to_string_lossy()))
}

/// Compiles the sources of a link as one module, so that a mark in one reaches helpers in the others.
fn together(clang: &Clang, mut command: Command, words: &[OsString], sources: &[usize]) -> Result<ExitCode> {
    let without = |left_out: &[usize]| {
        (0..words.len()).filter(|at| !left_out.contains(at)).map(|at| words[at].as_os_str()).collect_vec()
    };
    let (scratch, others) = (tempfile::tempdir()?, &sources[1..]);
    let flags = [without(sources), vec!["-Qunused-arguments".as_ref(), "-fno-lto".as_ref()]].concat();
    let mut jobs = Vec::new();
    for &at in others {
        let (source, bitcode) = (Path::new(&words[at]), scratch.path().join(format!("{at}.bc")));
        jobs.push((source, clang.front_end(&flags, source, &bitcode)));
        command.args(["-Xclang", "-mlink-bitcode-file", "-Xclang"]).arg(bitcode);
    }
    clang::compile(&mut jobs)?;
    let status = command.args(without(others)).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Replaces the bitcode with its specialization.
fn rewrite(flags: &Flags, triple: &str, source: &Path, bitcode: &Path) -> Result<ExitCode> {
    // The source is a correct program as it is, so a portable project still builds.
    if let Err(unsupported) = Platform::new(triple, false) {
        let help = format!("`{}` is compiled without variants", source.display());
        return flags.console.warn(&[unsupported.diagnostic.help(help)]).map(|()| ExitCode::SUCCESS);
    }
    let mut options = flags.options(&source.file_stem().unwrap_or_default().to_string_lossy())?;
    (options.scope, options.emit, options.only) = (Scope::Unit, [Emit::Unfinished].into(), None);
    let input = File { name: source.display().to_string(), bytes: fs_err::read(bitcode)? };
    let files = flags.console.specialize(&[input], &options)?;
    files.iter().try_for_each(|file| fs_err::write(bitcode, &file.bytes))?;
    Ok(ExitCode::SUCCESS)
}
