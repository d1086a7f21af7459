//! What every command does around the library: contain it, report on it, and write its files.

mod crash;
mod stages;
mod worker;
mod write;

pub use write::write;

use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::emit::view::explain;
use crate::options::{Emit, Options, word};
use crate::output::{File, Output};
use clap::builder::styling::{AnsiColor, Style};
use std::io::{self, Write};
use std::process::ExitCode;

// How a command reports.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct Console {
    /// Print the time that each stage took
    #[arg(long, help_heading = "Running")]
    pub timings: bool,
    /// Refuse the input if there is a warning, such as a lane loop that stayed scalar
    #[arg(long, help_heading = "Running")]
    pub deny_warnings: bool,
}

impl Console {
    /// Specializes in a child process, and returns the files.
    pub fn specialize(self, inputs: &[File], options: &Options) -> Result<Vec<File>> {
        self.view(inputs, options, |output| Ok(output.files))
    }

    /// Specializes in a child process, and prints what became of each function.
    pub fn explain(self, inputs: &[File], options: &Options) -> Result<()> {
        let options = Options { emit: [Emit::Obj].into(), ..options.clone() };
        print(&self.view(inputs, &options, |output| Ok(explain(&output)))?)
    }

    /// Specializes in a child process, and returns what `view` makes of the output there.
    pub fn view<T: worker::Reply>(
        self,
        inputs: &[File],
        options: &Options,
        view: impl FnOnce(Output) -> Result<T>,
    ) -> Result<T> {
        let (warnings, stages, result): (Vec<Diagnostic>, String, T) =
            self.contain(inputs, options, || {
                let mut output = crate::specialize(inputs, options)?;
                Ok((std::mem::take(&mut output.warnings), stages(&output), view(output)?))
            })?;
        print(&stages)?;
        self.warn(&warnings)?;
        Ok(result)
    }

    /// Prints warnings, and fails if the user denies them.
    pub fn warn(self, warnings: &[Diagnostic]) -> Result<()> {
        warnings.iter().for_each(|warning| report("warning", AnsiColor::Yellow, warning));
        if self.deny_warnings && !warnings.is_empty() {
            return Err(Diagnostic::new("there are warnings, and `--deny-warnings` is set").refused());
        }
        Ok(())
    }
}

/// What `--print-after` asks for.
fn stages(output: &Output) -> String {
    let stages = output.parts.iter().flat_map(|part| part.stages.iter().map(move |stage| (part, stage)));
    stages
        .map(|(part, (stage, ir))| format!("; *** {} after {} ***\n{ir}\n", part.name, word(stage)))
        .collect()
}

/// Prints to standard output. A reader that has had enough is no error.
pub fn print(text: &str) -> Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints the error, if there is one, and returns the exit status.
pub fn exit(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        let label = if error.kind == ErrorKind::Bug { "error: internal error" } else { "error" };
        report(label, AnsiColor::Red, &error.diagnostic);
        ExitCode::from(if error.kind == ErrorKind::Usage { 2 } else { 1 })
    })
}

fn report(label: &str, colour: AnsiColor, diagnostic: &Diagnostic) {
    let (loud, bold, margin) =
        (colour.on_default().bold(), Style::new().bold(), AnsiColor::Blue.on_default());
    // The input's names are not for the terminal to obey.
    let text = diagnostic.to_string().replace(|c: char| c.is_control() && !c.is_whitespace(), "\u{fffd}");
    let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let rest = rest
        .replace("\n  -->", &format!("\n  {margin}-->{margin:#}"))
        .replace("\n  help:", &format!("\n  {bold}help:{bold:#}"));
    // One write, so that the messages of a parallel build do not mix.
    let message = format!("{loud}{label}{loud:#}{bold}: {first}{bold:#}{rest}\n");
    let _ = anstream::stderr().write_all(message.as_bytes());
}
