//! Runs the user's command in one variant, and compares two runs.

use crate::diagnostic::{Diagnostic, Result};
use crate::target::runtime::announced;
use itertools::Itertools;
use std::ffi::OsString;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

// The arguments that say what to run.
#[derive(clap::Args)]
#[command(next_help_heading = "The command")]
pub struct Program {
    /// Compare only exit statuses, for a command that prints times or the variant's name
    #[arg(long)]
    pub status_only: bool,
    /// Fail a run that takes longer
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    timeout: Option<u64>,
    /// The command to run, with its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub struct Run {
    /// None if it ran out of time.
    status: Option<ExitStatus>,
    pub output: Vec<u8>,
    pub messages: String,
    /// The variants that dispatchers said they ran. A command may hide that, or link no dispatcher.
    pub announced: Vec<String>,
    pub time: Duration,
}

impl Program {
    /// The program's file, since an emulator does not search PATH.
    pub fn path(&self) -> OsString {
        which::which(&self.command[0]).map_or(self.command[0].clone(), OsString::from)
    }

    /// The command, after the words of a wrapper.
    pub fn command(&self, wrapper: &[String]) -> Command {
        let own = std::iter::once(self.path()).chain(self.command[1..].iter().cloned());
        let mut words = wrapper.iter().map(OsString::from).chain(own);
        let mut command = Command::new(words.next().expect("clap requires a command"));
        command.args(words).env("LLSPEC_VERBOSE", "1").env("LLSPEC_RUNNER", "");
        command.env_remove("LLSPEC_VARIANT").env_remove("LLSPEC_PREFER");
        command
    }

    /// `patience` is the time limit if the user has set none.
    pub fn run(&self, command: &mut Command, patience: Option<Duration>) -> Result<Run> {
        // Files, unlike pipes, need no reader, which would disturb the timing.
        let [mut output, mut messages] = [tempfile::tempfile()?, tempfile::tempfile()?];
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(messages.try_clone()?);
        let start = Instant::now();
        let mut child = command.spawn().map_err(|error| {
            Diagnostic::new(format!("cannot run `{}`: {error}", command.get_program().display()))
                .help("`--build` can link it first; for a shell command, write `-- sh -c '...'`")
                .refused()
        })?;
        let status = match self.timeout.map(Duration::from_secs).or(patience) {
            Some(limit) => child.wait_timeout(limit)?,
            None => Some(child.wait()?),
        };
        let time = start.elapsed();
        if status.is_none() {
            child.kill().and_then(|()| child.wait())?;
        }
        let mut announced = Vec::new();
        let output = read(&mut output, &mut announced)?;
        let messages = String::from_utf8_lossy(&read(&mut messages, &mut announced)?).into();
        Ok(Run { status, output, messages, announced, time })
    }

    /// The first place where two runs print different things.
    pub fn difference(&self, run: &Run, reference: &Run) -> Option<String> {
        if self.status_only || run.output == reference.output {
            return None;
        }
        let [ours, theirs] = [run, reference].map(|run| lines(&run.output).map(Some).chain([None]));
        let (number, (ours, theirs)) = ours.zip(theirs).find_position(|(ours, theirs)| ours != theirs)?;
        let same = ours
            .iter()
            .copied()
            .flatten()
            .zip(theirs.unwrap_or_default())
            .take_while(|(a, b)| a == b)
            .count();
        let quote = |line: Option<&[u8]>| {
            let near =
                |line: &[u8]| line.iter().copied().skip(same.saturating_sub(30)).take(50).collect_vec();
            line.map_or("nothing".into(), |line| format!("{:?}", String::from_utf8_lossy(&near(line))))
        };
        Some(format!("line {} is {}, not {}", number + 1, quote(ours), quote(theirs)))
    }
}

impl Run {
    /// Why the command failed, if it did.
    pub fn failure(&self) -> Option<String> {
        self.status
            .map_or(Some("out of time".into()), |status| (!status.success()).then(|| status.to_string()))
    }

    /// The variant that ran in place of the one that was asked for.
    pub fn instead_of(&self, variant: &str) -> Option<&str> {
        self.announced
            .first()
            .filter(|_| self.announced.iter().all(|name| name != variant))
            .map(|name| &**name)
    }

    /// The end of what it printed.
    pub fn tail(&self) -> String {
        let output = String::from_utf8_lossy(&self.output);
        output
            .lines()
            .tail(10)
            .chain(self.messages.lines().tail(10))
            .map(|line| format!("    {line}\n"))
            .collect()
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// A stream without the dispatchers' announcements, which may start in the middle of a line.
fn read(file: &mut std::fs::File, variants: &mut Vec<String>) -> Result<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), Vec::new());
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    for line in lines(&bytes) {
        let start = memchr::memmem::rfind(line, b"llspec: ").unwrap_or(line.len());
        let variant = str::from_utf8(&line[start..]).ok().and_then(announced);
        rest.extend(if variant.is_some() { &line[..start] } else { line });
        variants.extend(variant.map(String::from));
    }
    Ok(rest)
}
