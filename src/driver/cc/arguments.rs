//! Tells llspec's flags from clang's. Clang alone interprets its own.

use super::clang;
use crate::config::Flags;
use clap::{Args, Command};
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The command line of `llspec cc`, in two parts.
#[derive(Default)]
pub struct Arguments {
    pub own: Vec<OsString>,
    pub clang: Vec<OsString>,
}

impl Arguments {
    pub fn split(words: Vec<OsString>) -> Self {
        Self::split_with(words, response_file)
    }

    fn split_with(words: Vec<OsString>, open: fn(&OsStr) -> Option<Self>) -> Self {
        let mut split = Self::default();
        let mut words = words.into_iter().peekable();
        while let Some(word) = words.next() {
            if let Some(takes_value) = own_flag(&word, words.peek()) {
                split.own.push(word);
                split.own.extend(words.next_if(|_| takes_value));
            } else if let Some(inner) = open(&word).filter(|inner| !inner.own.is_empty()) {
                split.own.extend(inner.own);
                split.clang.extend(inner.clang);
            } else {
                let value = words.next_if(|_| takes_any_word(&word));
                split.clang.push(word);
                split.clang.extend(value);
            }
        }
        split
    }

    pub fn asks_for_lto(&self) -> bool {
        let is_lto = |word: &OsString| word.as_encoded_bytes().starts_with(b"-flto");
        self.clang.iter().any(|word| {
            is_lto(word) || response_file(word).is_some_and(|inner| inner.clang.iter().any(is_lto))
        })
    }

    /// The positions of the source files, if all that the command does is compile and link them.
    pub fn linked_sources(&self) -> Vec<usize> {
        // These stop before the link, write a file for each source, or bring inputs of other kinds.
        const FLAGS: [&str; 6] = ["-c", "-S", "-E", "-", "-###", "-fsyntax-only"];
        const PREFIXES: [&str; 8] =
            ["-x", "-M", "@", "--coverage", "-fcoverage-mapping", "-ftest-coverage", "-save-temps", "-Wp,"];
        const SUFFIXES: [&str; 4] = [".s", ".S", ".ll", ".bc"];
        let words = self.clang.iter().map(|word| word.to_string_lossy()).collect_vec();
        let keeps_apart = |word: &str| {
            FLAGS.contains(&word)
                || PREFIXES.iter().any(|prefix| word.starts_with(prefix))
                || SUFFIXES.iter().any(|suffix| word.ends_with(suffix))
        };
        if words.iter().any(|word| keeps_apart(word)) {
            return Vec::new();
        }
        let is_input =
            |at: usize| !words[at].starts_with('-') && (at == 0 || !takes_any_word(&self.clang[at - 1]));
        (0..words.len()).filter(|&at| is_input(at) && clang::is_source(Path::new(&self.clang[at]))).collect()
    }
}

/// For a flag of llspec's, whether the next word is its value.
fn own_flag(word: &OsStr, next: Option<&OsString>) -> Option<bool> {
    let word = word.to_str()?.strip_prefix("--")?;
    let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    let value = attached.or_else(|| next?.to_str()).unwrap_or_default();
    // Clang decides what is written, and has a `--config` of its own.
    if matches!(name, "emit" | "only" | "scope") || name == "config" && !value.ends_with(".toml") {
        return None;
    }
    let flags = Flags::augment_args(Command::new("llspec"));
    let flag = flags.get_arguments().find(|flag| flag.get_long() == Some(name))?;
    Some(attached.is_none() && flag.get_action().takes_values() && !flag.is_require_equals_set())
}

/// Whether the word after this flag of clang's may look like a flag or a source, and be neither.
fn takes_any_word(flag: &OsStr) -> bool {
    let flag = flag.to_string_lossy();
    flag.starts_with("-X") || ["-o", "-mllvm", "-include", "-imacros", "-D", "-I", "-L"].contains(&&*flag)
}

/// The words of `@FILE`. A file that it names in turn is left to clang.
fn response_file(word: &OsStr) -> Option<Arguments> {
    let path = Some(Path::new(word.to_str()?.strip_prefix('@')?)).filter(|path| path.is_file())?;
    let text = std::fs::read_to_string(path).ok()?;
    let words = shlex::split(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))?;
    Some(Arguments::split_with(words.into_iter().map_into().collect(), |_| None))
}
