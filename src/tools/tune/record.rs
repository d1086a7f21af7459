//! Edits llspec.toml, and keeps its comments and layout.

use crate::options::{Options, VariantSpec};
use crate::symbol::readable;
use itertools::Itertools;
use std::collections::BTreeMap;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

/// Adds the winners, and the variants of `options` that the file lacks, so that it stands without the flags.
pub fn update(text: &str, options: &Options, winners: &BTreeMap<String, String>) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|error| format!("{error}"))?;
    if !options.lanes.is_empty() {
        let lanes = document.entry("lanes").or_insert(value(Array::new()));
        let lanes = lanes.as_array_mut().ok_or("`lanes` is not a list")?;
        let known = lanes.iter().filter_map(Value::as_integer).collect_vec();
        lanes.extend(
            options.lanes.iter().map(|&count| i64::from(count)).filter(|count| !known.contains(count)),
        );
    }
    if !options.variants.is_empty() {
        add_variants(document.entry("variant").or_insert(ArrayOfTables::new().into()), &options.variants)?;
    }
    let prefer = document.entry("prefer").or_insert(Table::new().into());
    let prefer = prefer.as_table_like_mut().ok_or("`prefer` is not a table")?;
    for (entry, winner) in winners {
        let name = readable(entry);
        let means_entry = |key: &str| key == entry || key == name || name.split('(').next() == Some(key);
        let old =
            prefer.iter_mut().find(|(key, _)| means_entry(key)).and_then(|(_, item)| item.as_value_mut());
        match old {
            Some(old) => *old = decorated(winner.into(), old),
            None => drop(prefer.insert(entry, value(winner))),
        }
    }
    // The editor drops a byte-order mark, and writes its own line ends.
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(document.to_string().lines().fold(mark.into(), |text: String, line| text + line + end))
}

/// Puts each new variant before the first old one that follows it in `specs`.
fn add_variants(item: &mut Item, specs: &[VariantSpec]) -> Result<(), &'static str> {
    for (position, spec) in specs.iter().enumerate() {
        let listed = (0..).map_while(|position| item.get(position));
        let names = listed.map(|variant| variant.get("name").and_then(Item::as_str)).collect_vec();
        if names.contains(&Some(&spec.name)) {
            continue;
        }
        let follows = |name: &Option<&str>| specs[position..].iter().any(|later| Some(&*later.name) == *name);
        let place = names.iter().position(follows).unwrap_or(names.len());
        match item {
            Item::Value(Value::Array(list)) => list.insert(place, table(spec).into_inline_table()),
            Item::ArrayOfTables(list) => {
                let mut tables = std::mem::take(list).into_iter().collect_vec();
                let mut new = table(spec);
                new.set_position(tables.get(place).and_then(Table::position));
                tables.insert(place, new);
                list.extend(tables);
            }
            _ => return Err("`variant` is not a list"),
        }
    }
    Ok(())
}

fn table(spec: &VariantSpec) -> Table {
    let number = |number: u32| Value::from(i64::from(number));
    let keys = [
        ("name", Some(Value::from(&spec.name))),
        ("lanes", spec.lanes.map(number)),
        ("cpu", spec.cpu.as_ref().map(Value::from)),
        ("features", (!spec.features.is_empty()).then(|| spec.features.iter().collect())),
        ("tune", spec.tune.as_ref().map(Value::from)),
        ("width", spec.width.map(number)),
        ("inline-kept", spec.inline_kept.map(Value::from)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// A value with the spaces and the comment of the one that it replaces.
fn decorated(mut new: Value, old: &Value) -> Value {
    *new.decor_mut() = old.decor().clone();
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tuned(text: &str) -> String {
        let spec = |name: &str| VariantSpec { name: name.into(), lanes: Some(16), ..Default::default() };
        let variants = vec![spec("low"), spec("new"), spec("high")];
        let options = Options { lanes: vec![1, 8], variants, ..Options::default() };
        update(text, &options, &[("_Z3sumPf".into(), "new".into())].into()).unwrap()
    }

    #[test]
    fn comments_and_line_ends_stay() {
        let old = "\u{feff}# Mine\nversion = 1\nlanes = [1] # one\n\n[prefer]\n# Why\nsum = 'x1'  # old\n\n\
                   # Low\n[[variant]]\nname = 'low'\n\n# High\n[[variant]]\nname = 'high'\n# End\n";
        let new = (old.replace("[1]", "[1, 8]").replace("'x1'", "\"new\""))
            .replace("# High", "[[variant]]\nname = \"new\"\nlanes = 16\n\n# High");
        assert_eq!(tuned(&old.replace('\n', "\r\n")), new.replace('\n', "\r\n"));
    }

    #[test]
    fn inline_tables_stay_inline() {
        let new = tuned("version = 1\nvariant = [{ name = 'low' }]\nprefer = { other = 'low' }\n");
        assert!(new.contains("[{ name = 'low' }, { name = \"new\", lanes = 16 }, {"), "{new}");
        assert!(new.contains(", _Z3sumPf = \"new\" }"), "{new}");
    }
}
