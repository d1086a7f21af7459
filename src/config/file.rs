//! llspec.toml.

use super::Settings;
use super::syntax::{self, Parsed};
use crate::diagnostic::{Diagnostic, Error, Location, Result};
use crate::options::{Mark, MarkSpec, Options, Override, VariantSpec};
use itertools::{Itertools, chain};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use toml::Spanned;

/// The file that llspec looks for.
pub const NAME: &str = "llspec.toml";

const VERSION: i64 = 1;

type Text = Spanned<String>;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Document {
    #[serde(rename = "version")]
    _version: i64,
    name: Option<Text>,
    inputs: Vec<PathBuf>,
    cflags: Vec<String>,
    output: Option<PathBuf>,
    lanes: Vec<Spanned<i64>>,
    emit: Vec<Text>,
    only: Option<Text>,
    print_after: Vec<Text>,
    inline_kept: bool,
    fuse_multiply_add: bool,
    freestanding: bool,
    scope: Option<Text>,
    plugins: Vec<PathBuf>,
    jobs: Option<NonZeroUsize>,
    variant: Vec<Variant>,
    index: BTreeMap<Text, Vec<i64>>,
    r#override: BTreeMap<Text, BTreeMap<Text, Text>>,
    prefer: BTreeMap<Text, Text>,
    marks: Marks,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Variant {
    name: Text,
    lanes: Option<Spanned<i64>>,
    cpu: Option<Text>,
    #[serde(default)]
    features: Vec<Text>,
    tune: Option<Text>,
    width: Option<Spanned<i64>>,
    inline_kept: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Marks {
    specialize: Vec<Text>,
    inline: Vec<Text>,
    multiversion: Vec<Text>,
    eval: Vec<Text>,
    index_parameter: Vec<Text>,
}

/// Reads the file. Its paths are relative to its folder.
pub fn read(path: &Path) -> Result<Settings> {
    let source = Source { path, text: fs_err::read_to_string(path)? };
    // A later version may have other keys, so it is checked alone first.
    match source.parse::<Versioned>()?.version {
        Some(version) if *version.get_ref() == VERSION => source.settings(source.parse()?),
        Some(version) => {
            let message = format!("this llspec reads version {VERSION}, not version {}", version.get_ref());
            Err(source.error(version.span().start, message))
        }
        None => Err(source.error(0, format!("the file must start with `version = {VERSION}`"))),
    }
}

struct Source<'a> {
    path: &'a Path,
    text: String,
}

impl Source<'_> {
    fn location(&self, offset: usize) -> Location {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32;
        Location { file: self.path.display().to_string(), line }
    }

    fn error(&self, offset: usize, message: impl Into<String>) -> Error {
        Diagnostic::new(message).at(Some(self.location(offset))).usage()
    }

    /// Where the names stand that can be checked only against the input.
    fn origins(&self, file: &Document) -> BTreeMap<String, Location> {
        let Marks { specialize, inline, multiversion, eval, index_parameter } = &file.marks;
        let pairs = file.r#override.values().chain([&file.prefer]).flatten();
        let names = chain!(
            file.variant.iter().flat_map(|variant| chain!(&variant.cpu, &variant.tune, &variant.features)),
            chain!(file.r#override.keys(), pairs.flat_map(|(key, value)| [key, value])),
            chain!(file.index.keys(), &file.only, specialize, inline, multiversion, eval, index_parameter),
        );
        let origin = |name: &Text| {
            let bare = match syntax::index_parameter(name.get_ref()) {
                Ok(MarkSpec::Index { function, .. }) => function,
                _ => name.get_ref().trim_start_matches(['+', '-']).into(),
            };
            (bare, self.location(name.span().start))
        };
        names.map(origin).collect_vec().into_iter().rev().collect()
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let place = self.location(error.span().map_or(0, |span| span.start));
            // Escaped, so that a character which cannot be seen shows.
            let line = self.text.lines().nth(place.line as usize - 1).unwrap_or_default().chars().take(100);
            let line =
                line.map(|c| if c.is_ascii_graphic() { c.into() } else { c.escape_debug().to_string() });
            let problem = Diagnostic::new(error.message()).at(Some(place));
            problem.help(format!("the line reads `{}`", line.format(""))).usage()
        })
    }

    fn text<T>(&self, text: &Text, parse: fn(&str) -> Parsed<T>) -> Result<T> {
        parse(text.get_ref()).map_err(|message| self.error(text.span().start, message))
    }

    fn number(&self, number: &Spanned<i64>, check: fn(i64) -> Parsed<u32>) -> Result<u32> {
        check(*number.get_ref()).map_err(|message| self.error(number.span().start, message))
    }

    fn settings(&self, file: Document) -> Result<Settings> {
        if let Some(twice) = file.variant.iter().map(|variant| &variant.name).duplicates().next() {
            return Err(self.error(twice.span().start, format!("two variants are named `{twice}`")));
        }
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let beside = |paths: &[PathBuf]| paths.iter().map(|path| folder.join(path)).collect();
        let overrides = file.r#override.iter().flat_map(|(variant, functions)| {
            functions.iter().map(|(function, symbol)| Override {
                variant: variant.to_string(),
                function: function.to_string(),
                symbol: symbol.to_string(),
            })
        });
        let options = Options {
            origins: self.origins(&file),
            name: file
                .name
                .map(|name| self.text(&name, syntax::output_name))
                .transpose()?
                .unwrap_or_default(),
            lanes: file.lanes.iter().map(|lanes| self.number(lanes, syntax::lane_count)).try_collect()?,
            variants: file.variant.into_iter().map(|variant| self.variant(variant)).try_collect()?,
            indexes: file.index.into_iter().map(|(name, values)| (name.into_inner(), values)).collect(),
            marks: self.marks(file.marks)?,
            overrides: overrides.collect(),
            prefer: file
                .prefer
                .iter()
                .map(|(entry, variant)| (entry.to_string(), variant.to_string()))
                .collect(),
            inline_kept: file.inline_kept,
            fuse_multiply_add: file.fuse_multiply_add,
            freestanding: file.freestanding,
            plugins: beside(&file.plugins),
            emit: file.emit.iter().map(|kind| self.text(kind, syntax::choice)).try_collect()?,
            only: file.only.map(Spanned::into_inner),
            scope: file.scope.map(|scope| self.text(&scope, syntax::choice)).transpose()?.unwrap_or_default(),
            print_after: file
                .print_after
                .iter()
                .map(|stage| self.text(stage, syntax::choice))
                .try_collect()?,
            jobs: file.jobs,
        };
        Ok(Settings {
            options,
            file: Some(self.path.into()),
            inputs: beside(&file.inputs),
            cflags: file.cflags,
            output: file.output.map(|output| folder.join(output)).unwrap_or_default(),
        })
    }

    fn variant(&self, variant: Variant) -> Result<VariantSpec> {
        Ok(VariantSpec {
            name: self.text(&variant.name, syntax::variant_name)?,
            lanes: variant.lanes.map(|lanes| self.number(&lanes, syntax::lane_count)).transpose()?,
            cpu: variant.cpu.map(Spanned::into_inner),
            features: variant.features.iter().flat_map(|text| syntax::features(text.get_ref())).collect(),
            tune: variant.tune.map(Spanned::into_inner),
            width: variant.width.map(|width| self.number(&width, syntax::vector_width)).transpose()?,
            inline_kept: variant.inline_kept,
        })
    }

    fn marks(&self, marks: Marks) -> Result<Vec<MarkSpec>> {
        let functions = [
            (Mark::Specialize, marks.specialize),
            (Mark::Inline, marks.inline),
            (Mark::Multiversion, marks.multiversion),
            (Mark::Eval, marks.eval),
        ];
        let functions = functions.into_iter().flat_map(|(mark, names)| {
            names.into_iter().map(move |name| Ok(MarkSpec::Function { function: name.into_inner(), mark }))
        });
        let indexes = marks.index_parameter.iter().map(|text| self.text(text, syntax::index_parameter));
        functions.chain(indexes).collect()
    }
}
