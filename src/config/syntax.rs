//! The values that flags take. llspec.toml shares their checks.

use crate::options::{MarkSpec, Override, VariantSpec};
use crate::target::{MOST_LANES, check_name};
use clap::ValueEnum;
use itertools::Itertools;

/// A value, or what is wrong with it.
pub type Parsed<T> = Result<T, String>;

/// The items of a list, however people space it.
fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty())
}

fn list<T>(text: &str, parse: impl Fn(&str) -> Parsed<T>) -> Parsed<Vec<T>> {
    let values: Vec<T> = items(text).map(parse).try_collect()?;
    if values.is_empty() { Err("the list is empty".into()) } else { Ok(values) }
}

fn integer(text: &str) -> Parsed<i64> {
    text.parse().map_err(|_| format!("`{text}` is not a whole number"))
}

/// Both sides of a separator, if neither is empty.
fn sides<'a>(split: Option<(&'a str, &'a str)>, form: &str) -> Parsed<(&'a str, &'a str)> {
    let trimmed = split.map(|(left, right)| (left.trim(), right.trim()));
    trimmed.filter(|(left, right)| !left.is_empty() && !right.is_empty()).ok_or(format!("expected {form}"))
}

pub fn lane_count(lanes: i64) -> Parsed<u32> {
    let count = u32::try_from(lanes).ok().filter(|lanes| (1..=MOST_LANES).contains(lanes));
    count.ok_or(format!("a lane count is from 1 to {MOST_LANES}, not {lanes}"))
}

pub fn lane_counts(text: &str) -> Parsed<Vec<u32>> {
    list(text, |item| lane_count(integer(item)?))
}

pub fn vector_width(bits: i64) -> Parsed<u32> {
    let width = u32::try_from(bits).ok().filter(|bits| bits.is_power_of_two() && (64..=2048).contains(bits));
    width.ok_or(format!("a vector width is in bits, such as 128, 256 or 512, not {bits}"))
}

pub fn choice<T: ValueEnum>(text: &str) -> Parsed<T> {
    let known = || {
        let shown =
            T::value_variants().iter().filter_map(T::to_possible_value).filter(|value| !value.is_hide_set());
        shown.map(|value| value.get_name().to_string()).join(", ")
    };
    T::from_str(text.trim(), true).map_err(|_| format!("`{text}` is not one of {}", known()))
}

pub fn choices<T: ValueEnum>(text: &str) -> Parsed<Vec<T>> {
    list(text, choice)
}

pub fn output_name(text: &str) -> Parsed<String> {
    match text {
        "" => Err("the name is empty".into()),
        _ if text.contains('/') => Err(format!("`{text}` is a path; the output folder is set separately")),
        _ => Ok(text.into()),
    }
}

pub fn variant_name(text: &str) -> Parsed<String> {
    check_name(text.trim()).map(|()| text.trim().into())
}

/// `+avx2,fma` or `+avx2+fma`, each with its sign.
pub fn features(text: &str) -> impl Iterator<Item = String> {
    let names = items(text).flat_map(|item| item.split('+')).filter(|name| !name.is_empty());
    names.map(|name| if name.starts_with('-') { name.into() } else { format!("+{name}") })
}

/// `NAME:KEY=VALUE,...`, where the list of features runs on to the next key.
pub fn variant(text: &str) -> Parsed<VariantSpec> {
    let (name, keys) = text.split_once(':').unwrap_or((text, ""));
    let mut spec = VariantSpec { name: variant_name(name)?, ..VariantSpec::default() };
    let mut seen = Vec::new();
    for item in keys.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (key, value) = match item {
            "inline-kept" => (item, "true"),
            _ if !item.contains('=') && seen.last() == Some(&"features") => ("features", item),
            _ => sides(item.split_once('='), &format!("KEY=VALUE, not `{item}`"))?,
        };
        if key != "features" && seen.contains(&key) {
            return Err(format!("`{key}` is given twice"));
        }
        seen.push(key);
        match key {
            "lanes" => spec.lanes = Some(lane_count(integer(value)?)?),
            "cpu" => spec.cpu = Some(value.into()),
            "features" => spec.features.extend(features(value)),
            "tune" => spec.tune = Some(value.into()),
            "width" => spec.width = Some(vector_width(integer(value)?)?),
            "inline-kept" => spec.inline_kept = Some(value.parse().map_err(|e| format!("`{key}`: {e}"))?),
            _ => return Err(format!("`{key}` is not one of lanes, cpu, features, tune, width, inline-kept")),
        }
    }
    Ok(spec)
}

/// `NAME=VALUE,...`
pub fn index(text: &str) -> Parsed<(String, Vec<i64>)> {
    let (name, values) = sides(text.split_once('='), "NAME=VALUE,..., such as rounds=8,12,20")?;
    Ok((name.into(), list(values, integer)?))
}

/// `FUNCTION:PARAMETER[=NAME]`. A demangled name may hold `:` and `=`, so it is read from the right.
pub fn index_parameter(text: &str) -> Parsed<MarkSpec> {
    const FORM: &str = "FUNCTION:PARAMETER or FUNCTION:PARAMETER=NAME";
    let (function, rest) = sides(text.rsplit_once(':').filter(|(left, _)| !left.ends_with(':')), FORM)?;
    let named = rest.contains('=').then(|| sides(rest.split_once('='), FORM)).transpose()?;
    Ok(MarkSpec::Index {
        function: function.into(),
        parameter: named.map_or(rest, |(parameter, _)| parameter).into(),
        name: named.map(|(_, name)| name.into()),
    })
}

/// `VARIANT:FUNCTION=SYMBOL`
pub fn replacement(text: &str) -> Parsed<Override> {
    const FORM: &str = "VARIANT:FUNCTION=SYMBOL";
    let (variant, rest) = sides(text.split_once(':'), FORM)?;
    let (function, symbol) = sides(rest.rsplit_once('='), FORM)?;
    Ok(Override { variant: variant.into(), function: function.into(), symbol: symbol.into() })
}

/// `ENTRY=VARIANT`
pub fn preference(text: &str) -> Parsed<(String, String)> {
    sides(text.rsplit_once('='), "ENTRY=VARIANT").map(|(entry, variant)| (entry.into(), variant.into()))
}
