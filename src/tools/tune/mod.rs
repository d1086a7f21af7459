//! `llspec tune`: finds the fastest variant of each entry, and writes it to llspec.toml.
//!
//! All candidates go into one library, so that the program is linked once and the runs can alternate.

mod candidates;
mod race;
mod record;

use super::run::Program;
use super::workbench::{Build, Library, Workbench};
use crate::config::FILE_NAME;
use crate::console;
use crate::diagnostic::{Diagnostic, Result};
use crate::options::{Options, VariantSpec};
use crate::symbol::readable;
use itertools::Itertools;
use race::Race;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;

/// If an entry's candidates are closer than this, the command says nothing about it.
const INDIFFERENCE: f64 = 1.05;

// The arguments of `llspec tune`.
#[derive(clap::Args)]
pub struct Tune {
    /// Lane counts to try beside those of the variants; the source must allow them all
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "4,8,16,32")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(crate::target::MOST_LANES)))]
    try_lanes: Vec<u32>,
    /// Tune this entry only [default: each]
    #[arg(long, value_name = "FUNCTION")]
    entry: Vec<String>,
    /// The most times that a candidate is timed; slow ones drop out earlier
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print the result, and leave llspec.toml alone
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    build: Build,
    #[command(flatten)]
    program: Program,
}

struct Tuner {
    workbench: Workbench,
    program: Program,
    rounds: u32,
    /// The library as the user has it.
    before: Library,
    /// The user's options, with the candidates.
    options: Options,
    /// Files that only the candidates need.
    litter: BTreeSet<PathBuf>,
}

impl Tune {
    pub fn run(self) -> Result<ExitCode> {
        let workbench = self.build.open(true)?;
        let before = workbench.library()?;
        let entries = chosen_entries(&before, &self.entry)?;
        let options = candidates::add(&workbench.settings.options, &before, &self.try_lanes)?;
        let (program, rounds) = (self.program, self.rounds);
        let mut tuner = Tuner { workbench, program, rounds, before, options, litter: BTreeSet::new() };

        let after = tuner.tune(&entries).and_then(|winners| {
            for (entry, winner) in &winners {
                console::print(&format!("{}: {winner} is fastest\n", readable(entry)))?;
            }
            if self.dry_run || winners.is_empty() { Ok(None) } else { tuner.record(winners).map(Some) }
        });
        // Whatever happened, no candidate stays in the output or in the program.
        let library = after.as_ref().ok().and_then(Option::as_ref).unwrap_or(&tuner.before);
        let restored = tuner.litter.iter().try_for_each(fs_err::remove_file).map_err(Into::into);
        let restored = restored.and(tuner.workbench.install(library));
        after.and(restored).map(|()| ExitCode::SUCCESS)
    }
}

impl Tuner {
    /// The fastest variant of each entry whose speed the command depends on.
    fn tune(&mut self, entries: &[String]) -> Result<BTreeMap<String, String>> {
        // Until they have agreed, candidates run only when they are asked for.
        let trusted = candidates::running_here(&self.before).last().map(|variant| variant.name.clone());
        let library = self.install(None, &trusted.unwrap_or_default())?;
        let mut race = Race::new(&self.program, "LLSPEC_VARIANT", candidates::running_here(&library));
        race.qualify()?;
        race.time(self.rounds, "all entries")?;
        console::print(&race.table())?;
        self.workbench.warn(&race.warnings())?;
        let finishers = race.finishers().map(|(variant, _)| variant.clone()).collect_vec();
        let overall = &finishers[0].name;
        if self.before.entries.len() == 1 {
            return Ok([(entries[0].clone(), overall.clone())].into());
        }

        let mut winners = BTreeMap::new();
        for entry in entries {
            self.install(Some(entry), overall)?;
            let mut race = Race::new(&self.program, "LLSPEC_PREFER", &finishers);
            race.time(self.rounds, &readable(entry))?;
            console::print(&format!(
                "\n{} alone, with the others at {overall}:\n{}",
                readable(entry),
                race.table()
            ))?;
            let times = race.finishers().collect_vec();
            let (winner, fastest) = times[0];
            if times.iter().any(|(_, time)| *time > fastest * INDIFFERENCE) {
                winners.insert(entry.clone(), winner.name.clone());
            } else {
                console::print("The command's time hardly depends on it, so it is left as it is.\n")?;
            }
        }
        Ok(winners)
    }

    /// Builds the candidates, with every entry but `free` held at one variant.
    fn install(&mut self, free: Option<&String>, held: &str) -> Result<Library> {
        let others = self.before.entries.iter().filter(|&entry| Some(entry) != free);
        self.options.prefer = others.map(|entry| (entry.clone(), held.into())).collect();
        let library = loop {
            let error = match self.workbench.specialize(&self.options) {
                Ok((library, _)) => break library,
                Err(error) => error,
            };
            // The source may not allow every candidate.
            let is_new = |name: &&String| self.before.variants.iter().all(|old| old.name != **name);
            let culprit = error.diagnostic.variant.as_ref().filter(is_new);
            let position = self.options.variants.iter().position(|spec| Some(&spec.name) == culprit);
            let spec = self.options.variants.remove(position.ok_or(error.clone())?);
            anstream::eprintln!("{} is left out: {}", spec.name, error.diagnostic.message);
        };
        let paths = library.files.iter().map(|file| self.workbench.path(file));
        let new = paths.filter(|path| !path.exists()).collect_vec();
        let installed = self.workbench.install(&library);
        self.litter.extend(new.into_iter().filter(|path| path.exists()));
        installed.map(|()| library)
    }

    /// Writes the winners to llspec.toml, once the library has been built with them.
    fn record(&self, winners: BTreeMap<String, String>) -> Result<Library> {
        let settings = &self.workbench.settings;
        let mut options = Options { variants: self.options.variants.clone(), ..settings.options.clone() };
        let is_old = |spec: &VariantSpec| self.before.variants.iter().any(|old| old.name == spec.name);
        options.variants.retain(|spec| is_old(spec) || winners.values().contains(&spec.name));
        options.prefer.extend(winners.clone());
        let (library, _) = self.workbench.specialize(&options)?;

        let path = settings.file.clone().unwrap_or(FILE_NAME.into());
        let text = if path.exists() { fs_err::read_to_string(&path)? } else { "version = 1\n".into() };
        let text = record::update(&text, &options, &winners)
            .map_err(|why| Diagnostic::new(format!("cannot update `{}`: {why}", path.display())).refused())?;
        console::write([(path.clone(), text.as_bytes())], &[])?;
        console::print(&format!("Wrote {}\n", path.display()))?;
        let [old, new] =
            [&self.before, &library].map(|library| library.variants.iter().map(|v| v.lanes).max());
        if let Some(lanes) = new.filter(|_| new > old) {
            console::print(&format!(
                "No variant had {lanes} lanes before. Make sure that your buffers allow it.\n"
            ))?;
        }
        Ok(library)
    }
}

fn chosen_entries(library: &Library, names: &[String]) -> Result<Vec<String>> {
    if library.entries.is_empty() {
        return Err(Diagnostic::new("the input has no dispatched function to tune").refused());
    }
    let find = |name: &String| {
        let is_named = |entry: &&String| **entry == *name || readable(entry).split('(').next() == Some(name);
        library.entries.iter().find(is_named).cloned().ok_or_else(|| {
            let help =
                format!("the entries are {}", library.entries.iter().map(|entry| readable(entry)).join(", "));
            Diagnostic::new(format!("`{name}` is not an entry")).help(help).usage()
        })
    };
    if names.is_empty() { Ok(library.entries.clone()) } else { names.iter().map(find).collect() }
}
