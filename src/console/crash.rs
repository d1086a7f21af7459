//! Turns a crash into a message and a reproducer.

use super::stages::Stage;
use crate::diagnostic::{Diagnostic, Error};
use crate::llvm::process::Crash;
use crate::options::Options;
use crate::output::File;
use std::io;
use std::path::{Path, PathBuf};

pub fn report(crash: &Crash, stage: Option<&Stage>, inputs: &[File], options: &Options) -> Error {
    let during = stage.map(|stage| format!(" in stage `{}`", stage.name)).unwrap_or_default();
    let cause = match stage {
        Some(stage) if stage.name == "read" => {
            let advice = inputs.iter().find_map(crate::input::coroutine_advice);
            advice.unwrap_or("the input is probably damaged, so generate it again".into())
        }
        _ => "unless memory ran out or a plugin failed, this is a bug in llspec or LLVM".into(),
    };
    let reproducer = match save(inputs, options) {
        Ok(script) => format!("a reproducer is saved in {}", script.display()),
        Err(error) => format!("no reproducer could be saved: {error}"),
    };
    let diagnostic = Diagnostic::new(format!("llspec crashed{during}: {}", crash.reason));
    let variant = stage.and_then(|stage| stage.variant.clone());
    Diagnostic { variant, ..diagnostic }.help(format!("{cause}; {reproducer}")).refused()
}

/// Writes the inputs, and a script that repeats the run, to a folder that only the user can read.
fn save(inputs: &[File], options: &Options) -> io::Result<PathBuf> {
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let folder = tempfile::Builder::new().prefix("llspec-crash-").permissions(private).tempdir()?.keep();
    let mut words = vec!["llspec".to_string()];
    for (position, input) in inputs.iter().enumerate() {
        // Sources have been compiled by now, so the extension must say IR.
        let extension = if input.bytes.contains(&0) { "bc" } else { "ll" };
        let stem = Path::new(&input.name).file_stem().unwrap_or_default().display();
        let name = format!("{position}-{stem}.{extension}");
        fs_err::write(folder.join(&name), &input.bytes)?;
        words.push(name);
    }
    let plugins = options.plugins.iter().map(std::path::absolute).collect::<io::Result<_>>()?;
    words.extend(Options { plugins, ..options.clone() }.arguments());
    let command = shlex::try_join(words.iter().map(String::as_str)).map_err(io::Error::other)?;
    let script = folder.join("reproduce.sh");
    fs_err::write(&script, format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" && exec {command} -o out\n"))?;
    Ok(script)
}
