//! The flags that every command shares.

use super::{Settings, file, syntax};
use crate::console::Console;
use crate::diagnostic::{Diagnostic, Result};
use crate::options::{Emit, Mark, MarkSpec, Options, Override, Scope, Stage, VariantSpec};
use clap::{Args, Command, FromArgMatches};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

// Lists that one flag takes whole. Under these names clap does not split them.
type Lanes = Vec<u32>;
type Emits = Vec<Emit>;
type Stages = Vec<Stage>;

// A flag for each of the options. All are long, so that they can stand among a compiler's.
#[derive(Args, Clone, Debug, Default)]
pub struct Flags {
    /// Lane counts, from 1 to 256; each makes the variant xN
    #[arg(long, value_name = "N,...", value_parser = syntax::lane_counts, help_heading = "Variants")]
    lanes: Vec<Lanes>,
    /// Add a variant, such as lakey:lanes=8,features=+avx2 [keys: lanes, cpu, features, tune, width,
    /// inline-kept]
    #[arg(long, value_name = "NAME:KEY=VALUE,...", value_parser = syntax::variant, help_heading = "Variants")]
    variant: Vec<VariantSpec>,
    /// Clone for these values of a named index, such as rounds=8,12,20
    #[arg(long, value_name = "NAME=N,...", value_parser = syntax::index, help_heading = "Variants")]
    index: Vec<(String, Vec<i64>)>,
    /// In one variant, call SYMBOL in place of FUNCTION
    #[arg(long = "override", value_name = "VARIANT:FUNCTION=SYMBOL", value_parser = syntax::replacement)]
    #[arg(help_heading = "Variants")]
    overrides: Vec<Override>,
    /// Run this variant of one entry, where the CPU allows
    #[arg(long, value_name = "ENTRY=VARIANT", value_parser = syntax::preference, help_heading = "Variants")]
    prefer: Vec<(String, String)>,

    /// Clone a function for each variant, and keep calls to it
    #[arg(long, value_name = "FUNCTION", help_heading = "Marks")]
    specialize: Vec<String>,
    /// Walk through a function, then inline it
    #[arg(long, value_name = "FUNCTION", help_heading = "Marks")]
    inline: Vec<String>,
    /// Clone a function and everything below it
    #[arg(long, value_name = "FUNCTION", help_heading = "Marks")]
    multiversion: Vec<String>,
    /// Run a function at build time when its arguments are constant
    #[arg(long, value_name = "FUNCTION", help_heading = "Marks")]
    eval: Vec<String>,
    /// Make a parameter, by name or by position from 0, the lane count or the index NAME
    #[arg(long, value_name = "FUNCTION:PARAMETER[=NAME]", value_parser = syntax::index_parameter)]
    #[arg(help_heading = "Marks")]
    index_parameter: Vec<MarkSpec>,

    /// Let the optimizer inline calls to `specialize` functions
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true, help_heading = "Code")]
    inline_kept: Option<bool>,
    /// Let variants fuse a multiply and an add, so that floats may differ between CPUs
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true, help_heading = "Code")]
    fuse_multiply_add: Option<bool>,
    /// Make a dispatcher that needs no C library
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true, help_heading = "Code")]
    freestanding: Option<bool>,
    /// Whether the input is all of the marked code (library), or one file of several (unit)
    #[arg(long, hide_possible_values = true, help_heading = "Code")]
    scope: Option<Scope>,
    /// Load a plugin
    #[arg(long, value_name = "PLUGIN", help_heading = "Code")]
    load: Vec<PathBuf>,

    /// The stem of the files, and of NAME_variant and NAME_select [default: the first input's]
    #[arg(long, value_parser = syntax::output_name, help_heading = "Output")]
    name: Option<String>,
    /// The files to make, of ll, bc, asm, obj, merged, lib, header, higher, dot, json and html [default:
    /// obj,lib,header]
    #[arg(long, value_name = "KIND,...", value_parser = syntax::choices::<Emit>, help_heading = "Output")]
    emit: Vec<Emits>,
    /// Build one variant alone, or `base`
    #[arg(long, value_name = "PART", help_heading = "Output")]
    only: Option<String>,
    /// Print each variant's IR after instantiate, inline, vectorize or optimize
    #[arg(long, value_name = "STAGE,...", value_parser = syntax::choices::<Stage>, help_heading = "Output")]
    print_after: Vec<Stages>,

    /// Read this file in place of ./llspec.toml; flags win over it
    #[arg(long, value_name = "FILE", help_heading = "Running")]
    config: Option<PathBuf>,
    /// Read no llspec.toml
    #[arg(long, overrides_with = "config", help_heading = "Running")]
    no_config: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub console: Console,
}

impl Flags {
    /// Reads words that hold flags and nothing else.
    pub fn parse_from(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<Self> {
        let command =
            Self::augment_args(Command::new("llspec").no_binary_name(true).args_override_self(true));
        command.try_get_matches_from(words).and_then(|found| Self::from_arg_matches(&found)).map_err(
            |error| {
                let text = error.to_string();
                Diagnostic::new(text.split("\n\n").next().unwrap_or(&text).trim_start_matches("error: "))
                    .usage()
            },
        )
    }

    /// The flags, over the current folder's llspec.toml.
    pub fn options(&self, default_name: &str) -> Result<Options> {
        Ok(self.settings(Path::new(""), default_name)?.options)
    }

    /// The flags, over the llspec.toml of `folder`.
    pub fn settings(&self, folder: &Path, default_name: &str) -> Result<Settings> {
        let nearby = Some(folder.join(file::NAME)).filter(|path| !self.no_config && path.exists());
        let file = self.config.clone().or(nearby);
        let mut settings = file.as_deref().map(file::read).transpose()?.unwrap_or_default();
        self.clone().apply(&mut settings.options);
        if settings.options.name.is_empty() {
            settings.options.name = default_name.into();
        }
        Ok(settings)
    }

    /// A flag replaces the file's setting of the same thing, and leaves the others.
    fn apply(self, options: &mut Options) {
        if !self.lanes.is_empty() {
            let before = std::mem::replace(&mut options.lanes, self.lanes.concat());
            // What the file says about a variant goes with the variant.
            let gone = |name: &str| {
                before.iter().any(|lanes| name == format!("x{lanes}") && !options.lanes.contains(lanes))
            };
            options.overrides.retain(|replacement| !gone(&replacement.variant));
            options.prefer.retain(|_, variant| !gone(variant));
        }
        options.lanes.sort_unstable();
        options.lanes.dedup();
        options.variants.retain(|old| self.variant.iter().all(|new| new.name != old.name));
        options.variants.extend(self.variant);
        let same = |a: &Override, b: &Override| (&a.variant, &a.function) == (&b.variant, &b.function);
        options.overrides.retain(|old| !self.overrides.iter().any(|new| same(old, new)));
        options.overrides.extend(self.overrides);
        options.indexes.retain(|name, _| self.index.iter().all(|(new, _)| new != name));
        for (name, values) in self.index {
            options.indexes.entry(name).or_default().extend(values);
        }
        for values in options.indexes.values_mut() {
            values.sort_unstable();
            values.dedup();
        }
        options.prefer.extend(self.prefer);

        let marks = [
            (Mark::Specialize, self.specialize),
            (Mark::Inline, self.inline),
            (Mark::Multiversion, self.multiversion),
            (Mark::Eval, self.eval),
        ];
        let marked = |name: &String| marks.iter().any(|(_, functions)| functions.contains(name));
        options.marks.retain(|old| !matches!(old, MarkSpec::Function { function, .. } if marked(function)));
        for (mark, functions) in marks {
            options.marks.extend(functions.into_iter().map(|function| MarkSpec::Function { function, mark }));
        }
        options.marks.extend(self.index_parameter);

        options.inline_kept = self.inline_kept.unwrap_or(options.inline_kept);
        options.fuse_multiply_add = self.fuse_multiply_add.unwrap_or(options.fuse_multiply_add);
        options.freestanding = self.freestanding.unwrap_or(options.freestanding);
        options.scope = self.scope.unwrap_or(options.scope);
        options.plugins.retain(|old| !self.load.contains(old));
        options.plugins.extend(self.load);
        options.name = self.name.unwrap_or(options.name.clone());
        options.only = self.only.or(options.only.take());
        options.jobs = self.jobs.or(options.jobs);
        if !self.emit.is_empty() {
            options.emit = self.emit.into_iter().flatten().collect();
        }
        if !self.print_after.is_empty() {
            options.print_after = self.print_after.into_iter().flatten().collect();
        }
    }
}
