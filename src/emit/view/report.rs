//! The plan and what became of it, in the form that the tree, the graph, the JSON and the page share.

use crate::diagnostic::Location;
use crate::output::{LaneLoop, Part};
use crate::plan::{Callee, IndexKind, IndexValue, Instance, Plan, Role, VariantPlan, Why};
use crate::symbol::readable;
use indexmap::IndexMap;
use itertools::Itertools;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use serde::Serialize;
use std::collections::HashMap;

/// One variant's call graph.
#[derive(Serialize)]
pub struct Graph {
    pub name: String,
    /// Its lane count and target, in words.
    pub summary: String,
    /// The size of its machine code.
    pub bytes: Option<u64>,
    /// The instances, at their positions in the plan, and then the functions that are left alone.
    pub nodes: Vec<Node>,
    /// The nodes that dispatchers call, each with the dispatcher's symbol.
    pub roots: Vec<(usize, String)>,
}

#[derive(Serialize)]
pub struct Node {
    /// The function of the input.
    pub function: String,
    /// What stands for it in this variant.
    pub symbol: String,
    /// The function's readable name, with the values of its indexes.
    pub label: String,
    pub kind: Kind,
    /// What became of it and why, in words.
    pub fate: String,
    pub location: Option<Location>,
    /// The size of its machine code, if it has any of its own.
    pub bytes: Option<u64>,
    /// Its lane loops, in words, each with whether it stayed scalar.
    pub loops: Vec<(String, bool)>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Kept,
    Inlined,
    Cloned,
    Overridden,
    Left,
}

#[derive(Serialize)]
pub struct Edge {
    pub to: usize,
    /// How often or when it is taken. It is empty for one plain call.
    pub note: String,
}

/// A graph for each variant that was built.
pub fn graphs(plan: &Plan, parts: &[Part]) -> Vec<Graph> {
    let built = plan.variants.iter().enumerate().filter_map(|(position, variant)| {
        Some(graph(plan, position, parts.iter().find(|part| part.name == variant.variant.name)?))
    });
    built.collect()
}

fn graph(plan: &Plan, position: usize, part: &Part) -> Graph {
    let variant = &plan.variants[position];
    let (bytes, sizes) = part.object.as_deref().and_then(code_sizes).unzip();
    let sizes = sizes.unwrap_or_default();
    let loops = part.loops.iter().into_group_map_by(|lane_loop| &lane_loop.instance);
    let mut left = IndexMap::new();
    let mut nodes = Vec::new();
    for instance in &variant.instances {
        let mut calls = IndexMap::<usize, usize>::new();
        for call in &instance.calls {
            let to = match call.callee {
                Callee::Instance(to) => to,
                Callee::Left(_) if call.function.starts_with("llvm.") => continue,
                Callee::Left(why) => {
                    variant.instances.len() + left.insert_full((&call.function, reason(why)), ()).0
                }
            };
            *calls.entry(to).or_default() += 1;
        }
        let times = |count| if count == 1 { String::new() } else { format!("{count} calls") };
        let edges = itertools::chain!(
            instance.refinements.iter().map(|&to| Edge { to, note: "for these values".into() }),
            calls.into_iter().map(|(to, count)| Edge { to, note: times(count) }),
            instance.indirect.iter().map(|&to| Edge { to, note: "through a pointer".into() }),
        );
        let (kind, fate, symbol) = match &instance.role {
            Role::Kept => (Kind::Kept, "kept as", &instance.symbol),
            Role::Inlined => (Kind::Inlined, "inlined", &instance.symbol),
            Role::Reached => (Kind::Cloned, "cloned as", &instance.symbol),
            Role::Overridden(symbol) => (Kind::Overridden, "overridden by", symbol),
        };
        let bytes = sizes.get(symbol).copied();
        let fate = match kind {
            Kind::Inlined => fate.into(),
            Kind::Kept | Kind::Cloned if bytes.is_none() && !sizes.is_empty() => {
                "cloned, then optimized away".into()
            }
            _ => format!("{fate} {}", readable(symbol)),
        };
        nodes.push(Node {
            function: instance.function.clone(),
            symbol: symbol.clone(),
            label: label(plan, instance),
            kind,
            fate,
            location: location(plan, &instance.function),
            bytes,
            loops: loops
                .get(&instance.symbol)
                .into_iter()
                .flatten()
                .copied()
                .map(describe)
                .unique()
                .collect(),
            edges: edges.collect(),
        });
    }
    nodes.extend(left.into_keys().map(|(function, why)| Node {
        function: function.clone(),
        symbol: function.clone(),
        label: readable(function),
        kind: Kind::Left,
        fate: format!("left alone: {why}"),
        location: location(plan, function),
        bytes: None,
        loops: Vec::new(),
        edges: Vec::new(),
    }));
    let roots =
        plan.entries.iter().map(|entry| (entry.instances[position], readable(&entry.symbol))).collect();
    Graph { name: part.name.clone(), summary: summary(plan, variant), bytes, nodes, roots }
}

fn location(plan: &Plan, function: &str) -> Option<Location> {
    plan.functions.get(function)?.location.clone()
}

fn summary(plan: &Plan, VariantPlan { variant, .. }: &VariantPlan) -> String {
    let lanes = format!("{} lane{}", variant.lanes, if variant.lanes == 1 { "" } else { "s" });
    format!("{lanes}, {}, {}-bit vectors", variant.target.describe(&plan.baseline), variant.target.width)
}

fn label(plan: &Plan, instance: &Instance) -> String {
    let indexes = plan.functions[&instance.function].indexes.iter().zip(&instance.values);
    let mut values = indexes.filter_map(|(index, value)| {
        Some(match (&index.kind, value.as_ref()?) {
            (_, IndexValue::Function(callback)) => readable(callback),
            (IndexKind::Named(name), IndexValue::Integer(value)) => format!("{name}={value}"),
            (_, IndexValue::Integer(lanes)) => lanes.to_string(),
        })
    });
    let (name, values) = (readable(&instance.function), values.join(", "));
    if values.is_empty() { name } else { format!("{name}<{values}>") }
}

fn reason(why: Why) -> &'static str {
    match why {
        Why::Unmarked => "it has no mark",
        Why::NoBody => "its body is not in the input",
        Why::Replaceable => "the linker may replace its body",
        Why::RunTimeIndex => "its index is known only at run time",
        Why::TooManyInstances => "it has too many instances already",
        Why::NoGain => "a clone would gain nothing",
    }
}

fn describe(LaneLoop { location, width, scalar, .. }: &LaneLoop) -> (String, bool) {
    let at = location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
    let outcome = scalar.as_ref().map(|why| format!(", stayed scalar: {why}")).unwrap_or_default();
    (format!("lane loop{at}: {width} wide{outcome}"), scalar.is_some())
}

/// The bytes of code in an object, and in each of its functions.
pub fn code_sizes(object: &[u8]) -> Option<(u64, HashMap<String, u64>)> {
    let file = object::File::parse(object).ok()?;
    let prefix = if file.format() == object::BinaryFormat::MachO { "_" } else { "" };
    let named =
        file.symbols().filter(|symbol| symbol.is_definition() && symbol.kind() == object::SymbolKind::Text);
    let by_section = named.into_group_map_by(|symbol| symbol.section_index());
    let (mut total, mut sizes) = (0, HashMap::new());
    for section in file.sections().filter(|section| section.kind() == SectionKind::Text) {
        total += section.size();
        let symbols = by_section.get(&Some(section.index())).map_or(&[][..], Vec::as_slice);
        let starts = symbols.iter().map(|symbol| symbol.address()).sorted().collect_vec();
        for symbol in symbols {
            // Only ELF records sizes. Elsewhere a function runs up to the next one.
            let next = starts.get(starts.partition_point(|&start| start <= symbol.address()));
            let room = next.unwrap_or(&(section.address() + section.size())) - symbol.address();
            let name = symbol.name().ok()?;
            let name = name.strip_prefix(prefix).unwrap_or(name).into();
            sizes.insert(name, if symbol.size() > 0 { symbol.size() } else { room });
        }
    }
    Some((total, sizes))
}

/// `--emit json`: the plan as it is, and for each variant the graph and every lane loop.
pub fn json(plan: &Plan, parts: &[Part]) -> String {
    let loops: IndexMap<_, _> = parts.iter().map(|part| (&part.name, &part.loops)).collect();
    let document =
        serde_json::json!({ "version": 1, "plan": plan, "graphs": graphs(plan, parts), "loops": loops });
    format!("{document:#}\n")
}
