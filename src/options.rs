//! What the user asks for, as plain data.

use crate::diagnostic::{Error, Location};
use clap::ValueEnum;
use itertools::Itertools;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Everything that decides the output, besides the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The stem of the output files, and the prefix of `NAME_variant` and `NAME_select`. The default is the
    /// first input's.
    pub name: String,
    /// Lane counts, each of which makes the variant `xN`.
    pub lanes: Vec<u32>,
    /// More variants, the most preferred last.
    pub variants: Vec<VariantSpec>,
    /// The values to clone for, by the name of the index.
    pub indexes: BTreeMap<String, Vec<i64>>,
    /// Marks to add to those in the input.
    pub marks: Vec<MarkSpec>,
    /// Functions that a variant replaces.
    pub overrides: Vec<Override>,
    /// For an entry, the variant that it runs where the CPU allows and none was selected.
    pub prefer: BTreeMap<String, String>,
    /// Lets the optimizer inline calls to `specialize` functions.
    pub inline_kept: bool,
    /// Lets a variant fuse a multiply and an add that the baseline rounds separately.
    pub fuse_multiply_add: bool,
    /// Makes a dispatcher that needs no C library.
    pub freestanding: bool,
    /// Plugins to load.
    pub plugins: Vec<PathBuf>,
    /// The files to make. Empty means objects, archive and header.
    pub emit: BTreeSet<Emit>,
    /// Builds one part alone: a variant by its name, or `base`.
    pub only: Option<String>,
    /// How much of the program the input is.
    pub scope: Scope,
    /// Stages after which to keep each variant's IR.
    pub print_after: BTreeSet<Stage>,
    /// The number of threads. The default is one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Where the names in these options were written, for errors about them.
    pub origins: BTreeMap<String, Location>,
}

/// A variant as the user writes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariantSpec {
    /// The suffix of its symbols and files.
    pub name: String,
    /// The value of the lane index. The default fills a vector with 32-bit lanes.
    pub lanes: Option<u32>,
    /// A CPU or level whose features it may use.
    pub cpu: Option<String>,
    /// Features to add or remove, such as `+avx2`.
    pub features: Vec<String>,
    /// The CPU to schedule for.
    pub tune: Option<String>,
    /// The preferred vector width, in bits.
    pub width: Option<u32>,
    /// Replaces [`Options::inline_kept`] for this variant.
    pub inline_kept: Option<bool>,
}

/// A mark on a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// Cloned for each variant, and kept as a symbol and a call.
    Specialize,
    /// Walked through, then inlined.
    Inline,
    /// Cloned for each variant, together with everything below it.
    Multiversion,
    /// Run during specialization when its arguments are constant.
    Eval,
}

/// A mark that is not in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MarkSpec {
    /// Marks a function.
    Function {
        /// Its symbol, or its demangled name.
        function: String,
        /// The mark.
        mark: Mark,
    },
    /// Makes a parameter an index.
    Index {
        /// The function's symbol, or its demangled name.
        function: String,
        /// The parameter's name, or its position from 0.
        parameter: String,
        /// The name of the index, if it is not the lane count.
        name: Option<String>,
    },
}

/// A symbol that one variant calls in place of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Override {
    /// The variant's name.
    pub variant: String,
    /// The function's symbol, or its demangled name.
    pub function: String,
    /// The replacement, which takes no index.
    pub symbol: String,
}

/// A kind of output file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Emit {
    /// Optimized IR as text, for each part.
    Ll,
    /// Optimized IR as bitcode, for each part.
    Bc,
    /// Assembly, for each part.
    Asm,
    /// An object for each part.
    Obj,
    /// One object that holds every part.
    Merged,
    /// One module that holds every part, as bitcode for a compiler to optimize. `llspec cc` uses it.
    #[value(hide = true)]
    Unfinished,
    /// An archive of the objects.
    Lib,
    /// A C and C++ header.
    Header,
    /// IR in which `specialize` callees are parameters.
    Higher,
    /// The call graph, for Graphviz.
    Dot,
    /// The plan and what became of it.
    Json,
    /// A page with the graph, IR and assembly.
    Html,
}

/// How much of the program the input is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Scope {
    /// All of the marked code: a `specialize` function with no body is a hole to fill.
    #[default]
    Library,
    /// One of several files: a function with no body is defined in another.
    Unit,
}

/// A step in building a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Stage {
    /// Functions are cloned, with their indexes folded in.
    Instantiate,
    /// `inline` functions are inlined.
    Inline,
    /// Lane loops are vector operations.
    Vectorize,
    /// LLVM's optimizer has run.
    Optimize,
}

impl Options {
    /// Whether this kind of file is asked for, by name or by default.
    pub fn emits(&self, kind: Emit) -> bool {
        self.emit.contains(&kind)
            || self.emit.is_empty() && matches!(kind, Emit::Obj | Emit::Lib | Emit::Header)
    }

    /// Takes the stem of the first input as the name, unless there is one.
    pub(crate) fn name_after(&mut self, input: &Path) {
        if self.name.is_empty() {
            self.name = input.file_stem().unwrap_or_default().to_string_lossy().into();
        }
    }

    /// Points an error that has no place at the line that holds the name which it quotes first.
    pub(crate) fn locate(&self, mut error: Error) -> Error {
        let diagnostic = &mut error.diagnostic;
        if diagnostic.location.is_none() && diagnostic.function.is_none() {
            diagnostic.location =
                diagnostic.message.split('`').nth(1).and_then(|name| self.origins.get(name)).cloned();
        }
        error
    }

    /// The flags that ask for these options.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = vec![format!("--name={}", self.name), "--no-config".into()];
        let mut flag = |name: &str, value: &dyn Display| words.push(format!("--{name}={value}"));
        self.lanes.iter().for_each(|lanes| flag("lanes", lanes));
        self.variants.iter().for_each(|variant| flag("variant", variant));
        for (name, values) in &self.indexes {
            flag("index", &format!("{name}={}", values.iter().join(",")));
        }
        for mark in &self.marks {
            match mark {
                MarkSpec::Function { function, mark } => flag(&word(mark), function),
                MarkSpec::Index { function, parameter, name } => {
                    let name = name.as_ref().map(|name| format!("={name}")).unwrap_or_default();
                    flag("index-parameter", &format!("{function}:{parameter}{name}"));
                }
            }
        }
        for Override { variant, function, symbol } in &self.overrides {
            flag("override", &format!("{variant}:{function}={symbol}"));
        }
        self.prefer.iter().for_each(|(entry, variant)| flag("prefer", &format!("{entry}={variant}")));
        flag("inline-kept", &self.inline_kept);
        flag("fuse-multiply-add", &self.fuse_multiply_add);
        flag("freestanding", &self.freestanding);
        self.plugins.iter().for_each(|path| flag("load", &path.display()));
        self.emit.iter().for_each(|emit| flag("emit", &word(emit)));
        self.only.iter().for_each(|part| flag("only", part));
        flag("scope", &word(&self.scope));
        self.print_after.iter().for_each(|stage| flag("print-after", &word(stage)));
        self.jobs.iter().for_each(|jobs| flag("jobs", jobs));
        words
    }
}

/// As `--variant` takes it.
impl Display for VariantSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let keys = [
            self.lanes.map(|lanes| format!("lanes={lanes}")),
            self.cpu.as_ref().map(|cpu| format!("cpu={cpu}")),
            (!self.features.is_empty()).then(|| format!("features={}", self.features.join(","))),
            self.tune.as_ref().map(|cpu| format!("tune={cpu}")),
            self.width.map(|width| format!("width={width}")),
            self.inline_kept.map(|inline| format!("inline-kept={inline}")),
        ];
        write!(f, "{}:{}", self.name, keys.iter().flatten().format(","))
    }
}

/// How the command line spells a mark, a stage or a kind of file.
pub(crate) fn word(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}
