//! Runs the compilers and linkers that llspec stands in for.

use crate::diagnostic::{Diagnostic, Result};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};

/// Replaces this process with a program.
pub fn exec(command: &mut Command) -> Result<ExitCode> {
    let error = command.exec();
    Err(cannot_run(command, &error))
}

/// Runs a program to its end, and returns its status as a shell would.
pub fn status(command: &mut Command) -> Result<ExitCode> {
    let status: ExitStatus = command.status().map_err(|error| cannot_run(command, &error))?;
    Ok((status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)) as u8).into())
}

/// Runs a program that must succeed, and returns what it printed.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| cannot_run(command, &error))?;
    if !output.status.success() {
        let (program, why) = (command.get_program().display(), String::from_utf8_lossy(&output.stderr));
        return Err(Diagnostic::new(format!("`{program}` failed:\n{}", why.trim_end())).refused());
    }
    Ok(output.stdout)
}

fn cannot_run(command: &Command, error: &std::io::Error) -> crate::Error {
    Diagnostic::new(format!("cannot run `{}`: {error}", command.get_program().display())).refused()
}
