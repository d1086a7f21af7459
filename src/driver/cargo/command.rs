//! The command that users type. It reads the settings once, and runs cargo.

use super::session::{HOST_UNITS, Inherited, Role, STAMP, Session};
use crate::config::{FILE_NAME, Flags};
use crate::console;
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::process::{exec, output, status};
use crate::output::File;
use clap::Args;
use itertools::Itertools;
use serde::Deserialize;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const COMMANDS: [&str; 11] =
    ["build", "run", "test", "bench", "explain", "rustc", "install", "nextest", "b", "r", "t"];
/// Flags of llspec's that cargo has too, or that have no meaning for a link.
const NOT_OURS: [&str; 6] = ["config", "jobs", "timings", "only", "scope", "print-after"];

const ABOUT: &str = "\
Runs cargo, and specializes the functions that llspec-rt marks

Commands:
  build, run, test, bench  As cargo's own, with all of their arguments; also rustc, install and nextest
  explain                  Build, and show what is kept, inlined and vectorized";

pub fn run(words: Vec<OsString>) -> Result<ExitCode> {
    // Cargo passes the subcommand's name first.
    let mut words = words.into_iter().peekable();
    words.next_if(|word| word == "llspec");
    let verb = words.next().unwrap_or_default().to_string_lossy().into_owned();
    let text = match verb.as_str() {
        "-h" | "--help" | "help" => flags().render_help().ansi().to_string(),
        "-V" | "--version" => format!("cargo-llspec {}\n", env!("CARGO_PKG_VERSION")),
        verb if COMMANDS.contains(&verb) => return build(verb, words.collect()),
        _ => {
            let problem = if verb.is_empty() { "no command".into() } else { format!("no command `{verb}`") };
            return Err(Diagnostic::new(problem).help("use build, run, test, bench or explain").usage());
        }
    };
    console::print(&text).map(|()| ExitCode::SUCCESS)
}

fn build(verb: &str, words: Vec<OsString>) -> Result<ExitCode> {
    let (own, arguments) = split(words);
    let flags = Flags::parse_from(own)?;
    let mut session = session(&flags, &Workspace::of(&arguments)?)?;
    fs_err::create_dir_all(session.cache())?;
    let explanations = (verb == "explain").then(|| session.scratch()).transpose()?;
    session.explanations = explanations.as_ref().map(|folder| folder.path().into());

    let mut cargo = cargo();
    cargo.arg(if explanations.is_some() { "build" } else { verb }).args(arguments);
    cargo.env("RUSTC_WRAPPER", session.stand_in(Role::Rustc, "wrapper".as_ref())?);
    cargo.env("RUSTDOC", session.stand_in(Role::Rustdoc, "rustdoc".as_ref())?);
    for profile in ["DEV", "RELEASE"] {
        cargo.env(format!("CARGO_PROFILE_{profile}_BUILD_OVERRIDE_CODEGEN_UNITS"), HOST_UNITS);
    }
    session.pass_to(&mut cargo)?;
    // A folder for explanations is new each time, so `explain` always links.
    let stamp = blake3::hash(&postcard::to_stdvec(&session).expect("a session is plain data"));
    cargo.env(STAMP, stamp.to_hex().as_str());

    let Some(explanations) = explanations else { return exec(&mut cargo) };
    let status = status(&mut cargo)?;
    let files = fs_err::read_dir(explanations.path())?.flatten().map(|file| file.path()).sorted();
    if files.len() == 0 && status == ExitCode::SUCCESS {
        let help = "a library is specialized where it is linked: add `--tests`, `--benches` or `--examples`";
        return Err(Diagnostic::new("nothing that was linked has a mark").help(help).refused());
    }
    for file in files {
        let (inputs, words): (Vec<File>, Vec<String>) =
            postcard::from_bytes(&fs_err::read(file)?).expect("the linker wrote it");
        flags.console.explain(&inputs, &Flags::parse_from(words)?.options("")?)?;
    }
    Ok(status)
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn flags() -> clap::Command {
    let command = clap::Command::new("cargo llspec").max_term_width(110);
    let hide = |flag: clap::Arg| {
        let hidden = flag.get_long().is_some_and(|name| NOT_OURS.contains(&name));
        flag.hide(hidden)
    };
    let usage = "cargo llspec COMMAND [FLAGS] [CARGO_ARGUMENTS]";
    Flags::augment_args(command).mut_args(hide).about(ABOUT).override_usage(usage)
}

/// Parts llspec's flags from cargo's arguments.
fn split(words: Vec<OsString>) -> (Vec<OsString>, Vec<OsString>) {
    let (flags, mut own, mut rest) = (flags(), Vec::new(), Vec::new());
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next_if(|word| word != "--") {
        let name = word.to_str().and_then(|word| word.strip_prefix("--")?.split('=').next());
        match flags.get_arguments().find(|flag| flag.get_long() == name && !flag.is_hide_set()) {
            Some(flag) => {
                let takes_next = flag.get_action().takes_values()
                    && !flag.is_require_equals_set()
                    && !word.as_encoded_bytes().contains(&b'=');
                own.push(word);
                own.extend(words.next_if(|_| takes_next));
            }
            None => rest.push(word),
        }
    }
    rest.extend(words);
    (own, rest)
}

/// What `cargo metadata` says.
#[derive(Deserialize)]
struct Workspace {
    workspace_root: PathBuf,
    target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
}

impl Workspace {
    fn of(arguments: &[OsString]) -> Result<Self> {
        let mut cargo = cargo();
        cargo.args(["metadata", "--no-deps", "--format-version=1"]);
        let words = arguments.iter().take_while(|&word| word != "--").map(|word| word.to_string_lossy());
        for (word, next) in words.chain(["".into()]).tuple_windows() {
            match word.split_once('=').unwrap_or((&word, &next)) {
                (flag @ ("--manifest-path" | "--config"), value) => cargo.args([flag, value]),
                ("--path", value) => cargo.arg("--manifest-path").arg(Path::new(value).join("Cargo.toml")),
                ("--target-dir", value) => cargo.env("CARGO_TARGET_DIR", value),
                _ => continue,
            };
        }
        serde_json::from_slice(&output(&mut cargo)?)
            .map_err(|error| Diagnostic::new(format!("cannot read `cargo metadata`: {error}")).bug())
    }
}

/// Reads each llspec.toml now, so that a mistake in one is reported before anything is compiled.
fn session(flags: &Flags, workspace: &Workspace) -> Result<Session> {
    let mut sources = vec![env::current_exe()?];
    let mut read = |folder: &Path| -> Result<Vec<String>> {
        let mut options = flags.settings(folder, "program")?.options;
        options.plugins = options.plugins.iter().map(std::path::absolute).try_collect()?;
        sources.extend(options.plugins.iter().cloned());
        // Without a name of the user's, each link takes its crate's.
        Ok(options.arguments().into_iter().filter(|word| word != "--name=program").collect())
    };
    let folders = workspace.packages.iter().filter_map(|package| package.manifest_path.parent());
    let packages = folders
        .filter(|folder| folder.join(FILE_NAME).exists())
        .map(|folder| read(folder).map(|flags| (folder.into(), flags)))
        .try_collect()?;
    // Under `cargo llspec test`, a test may run `cargo llspec` itself.
    let outer = Session::inherited().unwrap_or_default();
    let users = |variables: [&str; 2]| {
        let program = variables.into_iter().find_map(env::var_os).map(PathBuf::from);
        program.filter(|path| !path.as_os_str().is_empty() && Role::of(path).is_none())
    };
    Ok(Session {
        folder: workspace.target_directory.join("llspec"),
        flags: read(&workspace.workspace_root)?,
        packages,
        deny_warnings: flags.console.deny_warnings,
        version: version(sources)?,
        wrapper: users(["RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER"]).or(outer.wrapper),
        rustdoc: users(["RUSTDOC", "CARGO_BUILD_RUSTDOC"]).or(outer.rustdoc),
        explanations: None,
    })
}

/// Changes when any of these files does, or any file in these crates' folders.
fn version(mut paths: Vec<PathBuf>) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    while let Some(path) = paths.pop() {
        let file = fs_err::metadata(&path)?;
        if file.is_dir() {
            let entries = fs_err::read_dir(&path)?.flatten().map(|entry| entry.path());
            paths
                .extend(entries.filter(|path| !path.ends_with("target") && !path.ends_with(".git")).sorted());
        } else {
            hasher.update(format!("{path:?} {} {:?}", file.len(), file.modified()?).as_bytes());
        }
    }
    Ok(hasher.finalize().to_hex().to_string())
}
