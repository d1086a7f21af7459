//! Times candidates in turns, so that a change in the machine's speed affects them alike.

use crate::diagnostic::{Diagnostic, Result};
use crate::target::Variant;
use crate::tools::run::{Program, Run};
use crate::tools::table;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use std::time::Duration;

/// A run that is shorter than this, in seconds, measures mostly the start of a process.
const TOO_SHORT: f64 = 0.01;

const UNLINKED: &str = "is not in the program";

pub struct Race<'a> {
    program: &'a Program,
    /// The environment variable that names the candidate.
    variable: &'static str,
    runners: Vec<Runner>,
    warnings: Vec<Diagnostic>,
    /// How long until a candidate is taken to hang.
    patience: Option<Duration>,
}

struct Runner {
    variant: Variant,
    seconds: Vec<f64>,
    /// Why it cannot win.
    fault: Option<String>,
}

impl Runner {
    /// Noise only adds time, but the very fastest run may be luck: the mean of the fastest third.
    fn time(&self) -> f64 {
        let count = self.seconds.len().div_ceil(3);
        self.seconds.iter().copied().sorted_by(f64::total_cmp).take(count).sum::<f64>() / count as f64
    }
}

impl<'a> Race<'a> {
    pub fn new<'b>(
        program: &'a Program,
        variable: &'static str,
        variants: impl IntoIterator<Item = &'b Variant>,
    ) -> Self {
        let runner = |variant: &Variant| Runner { variant: variant.clone(), seconds: vec![], fault: None };
        Self {
            program,
            variable,
            runners: variants.into_iter().map(runner).collect(),
            warnings: vec![],
            patience: None,
        }
    }

    fn run(&self, position: usize) -> Result<Run> {
        let name = &self.runners[position].variant.name;
        self.program.run(self.program.command(&[]).env(self.variable, name), self.patience)
    }

    /// Rules out each candidate that fails, or that prints something else than the first does.
    pub fn qualify(&mut self) -> Result<()> {
        let (reference, first) = (self.run(0)?, self.runners[0].variant.name.clone());
        if let Some(failure) = reference.failure() {
            let message = format!("the command failed ({failure})\n{}", reference.tail());
            return Err(Diagnostic::new(message.trim_end()).variant(&first).refused());
        }
        if let Some(difference) = self.program.difference(&self.run(0)?, &reference) {
            let help = "print times to standard error, or pass `--status-only` if the command checks its own results";
            let message = format!("the command's output changes from run to run: {difference}");
            return Err(Diagnostic::new(message).help(help).refused());
        }
        self.patience = Some(reference.time * 20 + Duration::from_secs(120));
        let bar = progress("checking", self.runners.len());
        for position in bar.wrap_iter(0..self.runners.len()) {
            let run = self.run(position)?;
            let runner = &mut self.runners[position];
            let unlinked = run.instead_of(&runner.variant.name).map(|_| UNLINKED.into());
            let differs =
                || Some(format!("differed from {first}: {}", self.program.difference(&run, &reference)?));
            runner.fault = unlinked.or(run.failure().map(|why| format!("failed: {why}"))).or_else(differs);
        }

        let mut warn = |message: &str, help: &str| self.warnings.push(Diagnostic::new(message).help(help));
        if self.runners.iter().any(|runner| runner.fault.as_deref() == Some(UNLINKED)) {
            warn("the program lacks some candidates", "pass `--build` with the command that links it");
        }
        if reference.announced.is_empty() {
            let help = "it must call a dispatcher of this llspec, and leave its standard error visible";
            warn("the command never showed which variant it ran", help);
        }
        if reference.output.is_empty() && !self.program.status_only {
            let help = "print a checksum of the results, or pass `--status-only` if the command checks them";
            warn("the command prints nothing, so a wrong result would go unseen", help);
        }
        if reference.time.as_secs_f64() < TOO_SHORT {
            warn("the command is too quick to time well", "make it work for about a tenth of a second");
        }
        Ok(())
    }

    /// Times the candidates. The margin within which one stays in the race narrows with each round.
    pub fn time(&mut self, rounds: u32, title: &str) -> Result<()> {
        let mut field = self.runners.iter().positions(|runner| runner.fault.is_none()).collect_vec();
        let bar = progress(title, rounds as usize);
        for round in bar.wrap_iter(1..=rounds) {
            for &position in &field {
                let run = self.run(position)?;
                let runner = &mut self.runners[position];
                runner.seconds.push(run.time.as_secs_f64());
                runner.fault = run.failure().map(|why| format!("failed: {why}"));
            }
            let Some((_, best)) = self.finishers().next() else {
                let message = format!("no candidate is left\n{}", self.table());
                return Err(Diagnostic::new(message.trim_end()).refused());
            };
            let limit = if round < 3 { f64::INFINITY } else { best * (1.0 + 1.5 / f64::from(round)) };
            field.retain(|&position| {
                self.runners[position].fault.is_none() && self.runners[position].time() <= limit
            });
            if field.len() < 2 && round >= 3 {
                break;
            }
            // Back and forth, so that a steady drift cancels.
            field.reverse();
        }
        Ok(())
    }

    /// The candidates without a fault and their times, the fastest first.
    pub fn finishers(&self) -> impl Iterator<Item = (&Variant, f64)> {
        let sound = self.runners.iter().filter(|runner| runner.fault.is_none());
        sound.map(|runner| (&runner.variant, runner.time())).sorted_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.clone()
    }

    pub fn table(&self) -> String {
        let best = self.finishers().next().map_or(1.0, |(_, time)| time);
        let order = |runner: &Runner| if runner.fault.is_some() { f64::INFINITY } else { runner.time() };
        let row = |runner: &Runner| {
            let Runner { variant, seconds, fault } = runner;
            let result = || format!("{:.2} ms  {:.2}x", runner.time() * 1e3, runner.time() / best);
            [
                variant.name.clone(),
                variant.lanes.to_string(),
                variant.target.width.to_string(),
                if variant.inline_kept { "yes" } else { "no" }.into(),
                seconds.len().to_string(),
                fault.clone().unwrap_or_else(result),
            ]
        };
        let heading = ["candidate", "lanes", "bits", "inline-kept", "runs", "time"].map(String::from);
        let rows = self.runners.iter().sorted_by(|a, b| order(a).total_cmp(&order(b))).map(row);
        table(&std::iter::once(heading).chain(rows).collect_vec())
    }
}

fn progress(title: &str, steps: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{prefix:.cyan.bold} {wide_bar} {pos}/{len}").expect("a valid template");
    ProgressBar::new(steps as u64).with_style(style).with_prefix(format!("Tuning: {title}"))
}
