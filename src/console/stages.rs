//! Follows the child's `tracing` spans, for progress, timings and crash reports.

use crate::llvm::process;
use indexmap::{IndexMap, IndexSet};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::time::{Duration, Instant, SystemTime};
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

/// A build that is quicker than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(700);

#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    pub variant: Option<String>,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.variant.iter().try_for_each(|variant| write!(f, "{variant}: "))?;
        f.write_str(&self.name)
    }
}

/// A thread enters a stage, or leaves the one that it is in.
#[derive(Serialize, Deserialize)]
pub struct Event {
    thread: usize,
    time: SystemTime,
    entered: Option<Stage>,
}

/// In the child: passes each event to a function.
pub struct Reporter<F>(pub F);

impl<S, F> Layer<S> for Reporter<F>
where
    S: tracing::Subscriber + for<'a> LookupSpan<'a>,
    F: Fn(Event) + 'static,
{
    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<S>) {
        let Some(span) = context.span(id) else { return };
        let mut variant =
            span.parent().and_then(|parent| parent.extensions().get::<Stage>()?.variant.clone());
        attributes.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            if field.name() == "variant" {
                variant = Some(format!("{value:?}").trim_matches('"').into());
            }
        });
        span.extensions_mut().insert(Stage { name: span.name().into(), variant });
    }

    fn on_enter(&self, id: &Id, context: Context<S>) {
        let entered = context.span(id).and_then(|span| span.extensions().get::<Stage>().cloned());
        self.0(Event { thread: process::thread(), time: SystemTime::now(), entered });
    }

    fn on_exit(&self, _: &Id, _: Context<S>) {
        self.0(Event { thread: process::thread(), time: SystemTime::now(), entered: None });
    }
}

#[derive(Default)]
struct Thread {
    open: Vec<Stage>,
    since: Option<SystemTime>,
}

/// In the parent: where each thread is, and where the time went.
pub struct Stages {
    started: Instant,
    threads: BTreeMap<usize, Thread>,
    /// By stage and variant, without the stages inside.
    spent: IndexMap<String, BTreeMap<Option<String>, Duration>>,
    progress: ProgressBar,
}

impl Stages {
    pub fn new(name: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix:.cyan.bold} [{elapsed}] {wide_msg}");
        let progress = ProgressBar::new_spinner()
            .with_style(style.expect("the template is valid"))
            .with_prefix(format!("Specializing {name}"));
        Self { started: Instant::now(), threads: BTreeMap::new(), spent: IndexMap::new(), progress }
    }

    pub fn record(&mut self, event: Event) {
        let thread = self.threads.entry(event.thread).or_default();
        if let (Some(since), Some(stage)) = (thread.since.replace(event.time), thread.open.last()) {
            let spent = self.spent.entry(stage.name.clone()).or_default().entry(stage.variant.clone());
            *spent.or_default() += event.time.duration_since(since).unwrap_or_default();
        }
        match event.entered {
            Some(stage) => thread.open.push(stage),
            None => drop(thread.open.pop()),
        }
    }

    pub fn show_progress(&self) {
        if self.started.elapsed() > PATIENCE {
            self.progress.set_message(self.threads.values().filter_map(|t| t.open.last()).join(", "));
        }
    }

    /// The stage of this thread. Without one, the stage that began last.
    pub fn current(&self, thread: Option<usize>) -> Option<&Stage> {
        let latest = || self.threads.values().filter(|t| !t.open.is_empty()).max_by_key(|t| t.since);
        thread.and_then(|thread| self.threads.get(&thread)).or_else(latest)?.open.last()
    }

    pub fn print_timings(&self) {
        let variants = self.spent.values().flat_map(BTreeMap::keys).flatten();
        let variants: IndexSet<_> = variants.sorted_by_key(|name| (name.len(), *name)).collect();
        let milliseconds = |time: Duration| format!("{:.1}", time.as_secs_f64() * 1e3);
        let mut table = String::new();
        let mut row = |name: &str, total: String, cells: Vec<String>| {
            let cells = cells.iter().map(|cell| format!(" {cell:>9}")).join("");
            let _ = writeln!(table, "{}", format!("{name:<14}{total:>9}{cells}").trim_end());
        };
        row("stage (ms)", "total".into(), variants.iter().map(|name| name.to_string()).collect());
        for (stage, times) in &self.spent {
            let cells =
                variants.iter().map(|&name| times.get(&Some(name.clone())).copied().map(milliseconds));
            row(stage, milliseconds(times.values().sum()), cells.map(Option::unwrap_or_default).collect());
        }
        row("wall clock", milliseconds(self.started.elapsed()), Vec::new());
        self.progress.finish_and_clear();
        anstream::eprint!("{table}");
    }
}

impl Drop for Stages {
    fn drop(&mut self) {
        self.progress.finish_and_clear();
    }
}
