//! In the place of the linker, and after rustc has made a static library without one.

use super::note::Note;
use super::objects::{Input, Member};
use super::session::{Inherited, Link, Outcome, Session};
use super::{lto, specialize};
use crate::console;
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::process::status;
use itertools::Itertools;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

pub fn run(words: Vec<OsString>) -> Result<ExitCode> {
    let (session, link) = (Session::inherited()?, Link::inherited()?);
    let scratch = session.scratch()?;
    let mut line = None;
    let outcome = prepare(words, scratch.path(), &session, &link).map(|(words, warnings)| {
        line = Some(words);
        warnings
    });
    match &link.outcome {
        Some(path) => fs_err::write(path, postcard::to_stdvec(&outcome).expect("messages are plain data"))?,
        None => session.warn(&outcome?)?,
    }
    // After an error, it is rustc's wrapper that fails.
    line.map_or(Ok(ExitCode::SUCCESS), |line| status(Command::new(&link.linker).args(line)))
}

/// The real linker's arguments, and the warnings.
fn prepare(
    words: Vec<OsString>,
    scratch: &Path,
    session: &Session,
    link: &Link,
) -> Result<(Vec<OsString>, Vec<Diagnostic>)> {
    let (in_file, words) = expand(words)?;
    let (places, mut inputs): (Vec<usize>, Vec<Input>) = (0..words.len())
        .filter(|&at| may_hold_bitcode(&words[at]) && (at == 0 || words[at - 1] != "-o"))
        .map(|at| Input::read(words[at].as_ref()).map(|input| (at, input)))
        .try_collect()?;

    let first = inputs.iter().position(|input| input.members.iter().any(Member::is_bitcode));
    let first = first.map(|input| places[input]);
    let reads_bitcode = is_rust_lld(&link.linker, &words);
    let (mut objects, mut warnings) = specialize::run(&mut inputs, session, link)?;
    warnings.extend(out_of_reach(&inputs));
    objects.extend(lto::compile(&mut inputs, reads_bitcode, session, link)?);

    let mut count = 0;
    let mut save = |name: &Path, bytes: &[u8]| -> Result<OsString> {
        count += 1;
        let path = scratch.join(format!("{count}-{}", name.file_name().unwrap_or_default().display()));
        fs_err::write(&path, bytes)?;
        Ok(path.into())
    };
    let mut line: Vec<Vec<OsString>> = words.into_iter().map(|word| vec![word]).collect();
    for (&at, input) in places.iter().zip(inputs).filter(|(_, input)| input.changed) {
        let path = input.path.clone();
        line[at] = input.bytes()?.map(|bytes| save(&path, &bytes)).into_iter().try_collect()?;
    }
    if let Some(first) = first {
        // Ahead of every archive, so that the linker looks in all of them for what these need.
        line.insert(first, objects.iter().map(|file| save(file.name.as_ref(), &file.bytes)).try_collect()?);
    }
    let mut line = line.concat();
    if reads_bitcode {
        line.extend(["-Xlinker".into(), lto::cache_flag(session)]);
    } else {
        line.retain(|word| !word.to_string_lossy().trim_start_matches("-Wl,").starts_with("-plugin-opt="));
    }
    if in_file {
        let escape = |word: &OsString| {
            shlex::Quoter::new().allow_nul(true).quote(&word.to_string_lossy()).map(String::from)
        };
        let text = line.iter().flat_map(escape).join("\n");
        line = vec![format!("@{}", save("arguments".as_ref(), text.as_bytes())?.display()).into()];
    }
    Ok((line, warnings))
}

/// Replaces the bitcode in the archive with objects that any linker reads.
pub fn static_library(path: &Path, session: &Session, link: &Link) -> Outcome {
    let mut inputs = [Input::read(path)?];
    let (mut objects, warnings) = specialize::run(&mut inputs, session, link)?;
    objects.extend(lto::compile(&mut inputs, false, session, link)?);
    let [mut library] = inputs;
    library.members.splice(..0, objects.into_iter().map(|file| Member { file, symbols: Vec::new() }));
    console::write([(path.into(), &library.bytes()?.unwrap_or_default()[..])], &[])?;
    Ok(warnings)
}

/// A warning for each crate that may have marks, and that rustc compiled to the end all the same.
fn out_of_reach(inputs: &[Input]) -> Vec<Diagnostic> {
    let has_runtime = inputs.iter().any(|input| Note::Marked.is_on(&input.path));
    let marked =
        inputs.iter().filter(|input| has_runtime && !input.is_archive || Note::Marked.is_on(&input.path));
    let members = marked.flat_map(|input| &input.members);
    let compiled = members.filter(|member| member.file.name.ends_with(".rcgu.o") && !member.is_bitcode());
    let warning = |name| {
        Diagnostic::new(format!("the crate `{name}` is not specialized, because rustc made no bitcode of it"))
            .help("remove `#![no_builtins]`, or move its marked functions to another crate")
    };
    compiled.filter_map(|member| member.file.name.split(['-', '.']).next()).unique().map(warning).collect()
}

/// rustc puts a command line that is too long in a file.
fn expand(words: Vec<OsString>) -> Result<(bool, Vec<OsString>)> {
    let Some(path) =
        words.last().and_then(|word| word.to_str()?.strip_prefix('@')).filter(|_| words.len() == 1)
    else {
        return Ok((false, words));
    };
    let inner = shlex::split(&fs_err::read_to_string(path)?)
        .ok_or_else(|| Diagnostic::new(format!("{path} has an unclosed quote")).refused())?;
    Ok((true, inner.into_iter().map_into().collect()))
}

fn may_hold_bitcode(word: &OsString) -> bool {
    let path = Path::new(word);
    path.extension().is_some_and(|kind| kind == "o" || kind == "rlib") && path.is_file()
}

/// Only rustc's own linker is sure to read rustc's bitcode, and only a C compiler is sure to run it when told.
fn is_rust_lld(driver: &Path, words: &[OsString]) -> bool {
    let name = driver.file_name().unwrap_or_default().to_string_lossy();
    if !name.split('-').any(|part| ["cc", "gcc", "clang"].contains(&part)) {
        return false;
    }
    let words = words.iter().map(|word| word.to_string_lossy()).collect_vec();
    let choice = words.iter().rfind(|word| word.starts_with("-fuse-ld=") || word.starts_with("--ld-path="));
    let folders = words.iter().filter(|word| word.starts_with("-B")).collect_vec();
    choice.is_some_and(|word| word == "-fuse-ld=lld")
        && matches!(folders[..], [only] if only.ends_with("gcc-ld"))
}
