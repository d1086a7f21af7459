//! In the place of rustc and rustdoc. The user's flags all arrive here, from wherever they were set.

use super::linker;
use super::note::Note;
use super::session::{HOST_UNITS, Inherited, Link, Outcome, Role, STAMP, Session};
use crate::console;
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::process::{exec, output, status};
use itertools::Itertools;
use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const RUNTIME: &str = "llspec_rt";

/// `words` is rustc, perhaps behind another wrapper, and then its arguments.
pub fn rustc(mut words: Vec<OsString>) -> Result<ExitCode> {
    let inherited = Session::inherited();
    let is_program = |word: &&OsString| !matches!(word.as_encoded_bytes().first(), Some(b'-' | b'@'));
    let mut arguments = Arguments::new(words.split_off(words.iter().take_while(is_program).count()))?;
    let mut programs =
        inherited.iter().filter_map(|session| session.wrapper.clone()).chain(words.iter().map_into());
    let mut command = Command::new(programs.next().unwrap_or("rustc".into()));
    command.args(programs);
    // A program that `cargo llspec run` starts may keep only a part of its environment.
    let Ok(session) = inherited else { return exec(command.args(arguments.0)) };
    if arguments.0 == ["-vV"] {
        return version(command.args(arguments.0));
    }
    let (Some(name), Some(folder)) = (arguments.last("--crate-name"), arguments.last("--out-dir")) else {
        return exec(command.args(arguments.0));
    };
    // Each file that this crate makes has this stem.
    let stem = format!("{name}{}", arguments.codegen("extra-filename").unwrap_or_default());
    let (folder, kinds) = (PathBuf::from(folder), arguments.all("--crate-type"));
    let mut link = arguments.link(name, words.last().map_or("rustc".into(), Into::into));
    let is_host = arguments.codegen("codegen-units").as_deref() == Some(HOST_UNITS);
    let is_marked = !is_host && (link.crate_name == RUNTIME || arguments.uses(Note::Marked));
    if !is_host {
        arguments.ask_for_bitcode(&link)?;
    }
    if is_marked {
        // A bounds check gives a lane loop a constant limit, to which rustc would unroll it. Any loop that is
        // worth unrolling still is, at the link.
        arguments.0.push("-Cllvm-args=-unroll-full-max-count=0 -unroll-allow-peeling=false".into());
    }
    let is_library = |kind: &String| kind == "lib" || kind == "rlib";
    if kinds.iter().any(is_library) {
        for (note, _) in
            [(Note::Optimized, link.level > 0), (Note::Marked, is_marked)].iter().filter(|it| it.1)
        {
            note.put_on(&folder.join(format!("lib{stem}.rlib")))?;
        }
        if kinds.iter().all(is_library) {
            return exec(command.args(arguments.0));
        }
    }

    let scratch = session.scratch()?;
    let outcome = scratch.path().join("outcome");
    link.outcome = Some(outcome.clone());
    let status = status(arguments.with_linker(&mut command, &session, &link)?)?;
    if let Ok(bytes) = std::fs::read(outcome) {
        session.warn(&postcard::from_bytes::<Outcome>(&bytes).expect("the linker wrote it")?)?;
    }
    if status == ExitCode::SUCCESS && !is_host {
        if kinds.iter().any(|kind| kind == "staticlib") {
            session.warn(&linker::static_library(&folder.join(format!("lib{stem}.a")), &session, &link)?)?;
        }
        watch_stamp(&folder.join(format!("{stem}.d")))?;
    }
    Ok(status)
}

/// Cargo runs no wrapper for doctests.
pub fn rustdoc(words: Vec<OsString>) -> Result<ExitCode> {
    let (session, mut arguments) = (Session::inherited()?, Arguments::new(words)?);
    let mut command = Command::new(session.rustdoc.as_deref().unwrap_or("rustdoc".as_ref()));
    if !arguments.0.iter().any(|word| word == "--test") {
        return exec(command.args(arguments.0));
    }
    let link = arguments.link("doctest".into(), env::var_os("RUSTC").unwrap_or("rustc".into()).into());
    arguments.ask_for_bitcode(&link)?;
    exec(arguments.with_linker(&mut command, &session, &link)?)
}

/// Cargo keeps the work of each compiler apart by its version text. With a line added, plain builds and
/// llspec's share a target folder, and neither takes the other's files as fresh.
fn version(rustc: &mut Command) -> Result<ExitCode> {
    let text = String::from_utf8_lossy(&output(rustc)?).into_owned();
    let ours = inkwell::support::get_llvm_version().0.to_string();
    let theirs = text.lines().find_map(|line| line.strip_prefix("LLVM version: ")?.split('.').next());
    if let Some(theirs) = theirs.filter(|&theirs| theirs != ours) {
        let problem = Diagnostic::new(format!("this rustc has LLVM {theirs}, and llspec has LLVM {ours}"));
        let help = format!("use a Rust with the same: `cargo +{} llspec`", env!("CARGO_PKG_RUST_VERSION"));
        return Err(problem.help(help).refused());
    }
    console::print(&format!("{text}llspec: {}\n", env!("CARGO_PKG_VERSION"))).map(|()| ExitCode::SUCCESS)
}

/// Has cargo build the crate again when the stamp changes, as it does for a variable that `env!` reads.
fn watch_stamp(dependencies: &Path) -> Result<()> {
    if dependencies.exists() {
        let mut file = fs_err::OpenOptions::new().append(true).open(dependencies)?;
        writeln!(file, "# env-dep:{STAMP}={}", env::var(STAMP).unwrap_or_default())?;
    }
    Ok(())
}

/// rustc's arguments, with each `-C` joined to its option.
struct Arguments(Vec<OsString>);

impl Arguments {
    fn new(words: Vec<OsString>) -> Result<Self> {
        let mut joined: Vec<OsString> = Vec::new();
        for word in words {
            let inner = match word.to_str().and_then(|word| word.strip_prefix('@')) {
                Some(file) => fs_err::read_to_string(file)?.lines().map_into().collect(),
                None => vec![word],
            };
            for word in inner {
                match (joined.last_mut(), word.to_str().and_then(|word| word.strip_prefix("--codegen"))) {
                    (Some(flag), _) if flag == "-C" => flag.push(word),
                    (_, Some(option)) => joined.push(format!("-C{}", option.trim_start_matches('=')).into()),
                    _ => joined.push(word),
                }
            }
        }
        Ok(Self(joined))
    }

    /// The values of a flag, given as `FLAG VALUE` or `FLAG=VALUE`.
    fn all(&self, flag: &str) -> Vec<String> {
        let words = self.0.iter().map(|word| word.to_string_lossy()).chain(["".into()]);
        let value = |(word, next): (std::borrow::Cow<str>, std::borrow::Cow<str>)| {
            let (name, value) = word.split_once('=').unwrap_or((&word, &next));
            (name.replace('_', "-") == flag).then(|| value.into())
        };
        words.tuple_windows().filter_map(value).collect()
    }

    fn last(&self, flag: &str) -> Option<String> {
        self.all(flag).pop()
    }

    fn codegen(&self, option: &str) -> Option<String> {
        self.last(&format!("-C{option}"))
    }

    /// Whether a direct dependency has this note.
    fn uses(&self, note: Note) -> bool {
        let libraries = self.all("--extern");
        libraries.iter().filter_map(|word| word.split_once('=')).any(|(_, path)| note.is_on(path.as_ref()))
    }

    fn link(&self, crate_name: String, rustc: PathBuf) -> Link {
        let level = self.codegen("opt-level").map_or(0, |level| level.parse().unwrap_or(2));
        let linker = self.codegen("linker").unwrap_or("cc".into()).into();
        Link { crate_name, rustc, target: self.last("--target"), linker, level, outcome: None }
    }

    /// Any LTO of rustc's own would vectorize for the baseline, before llspec sees the code.
    fn ask_for_bitcode(&mut self, link: &Link) -> Result<()> {
        let is_supported = |target: &str| target.contains("linux") || target.ends_with("bsd");
        let target = link.target.as_deref().unwrap_or(env::consts::OS);
        if !is_supported(target) {
            let problem =
                Diagnostic::new(format!("cargo llspec links for Linux and the BSDs, not `{target}`"));
            return Err(problem.help("build with plain cargo, or give llspec the crate's IR").refused());
        }
        let option = |word: &OsString| word.to_string_lossy().split('=').next().map(|o| o.replace('_', "-"));
        self.0.retain(|word| !matches!(option(word).as_deref(), Some("-Clto" | "-Cembed-bitcode")));
        self.0.push("-Clinker-plugin-lto".into());
        if link.crate_name == RUNTIME {
            self.0.push("--cfg=llspec".into());
        }
        Ok(())
    }

    fn with_linker<'c>(
        self,
        command: &'c mut Command,
        session: &Session,
        link: &Link,
    ) -> Result<&'c mut Command> {
        let mut flag = OsString::from("-Clinker=");
        flag.push(session.stand_in(Role::Linker, link.linker.file_name().unwrap_or_default())?);
        link.pass_to(command)?;
        Ok(command.args(self.0).arg(flag))
    }
}
