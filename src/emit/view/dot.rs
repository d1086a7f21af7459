//! `--emit dot`: the call graph for Graphviz, with a cluster for each variant.

use super::report::{Kind, graphs};
use crate::output::Part;
use crate::plan::Plan;
use itertools::Itertools;

pub fn dot(plan: &Plan, parts: &[Part]) -> String {
    let graphs = graphs(plan, parts);
    let mut lines = vec![
        format!("digraph {} {{", quoted(&[&plan.name])),
        "  graph [rankdir=LR, fontname=Helvetica, labeljust=l, color=gray70, style=rounded];".into(),
        "  node [shape=box, fontname=Helvetica, fontsize=11, style=\"rounded,filled\", fillcolor=white];"
            .into(),
        "  edge [fontname=Helvetica, fontsize=9, color=gray40];".into(),
    ];
    let entries = graphs.first().into_iter().flat_map(|graph| &graph.roots);
    for (entry, (_, symbol)) in entries.enumerate() {
        lines.push(format!("  entry{entry} [label={}, shape=cds, style=filled];", quoted(&[symbol])));
    }
    for (variant, graph) in graphs.iter().enumerate() {
        let id = |node: usize| format!("v{variant}n{node}");
        lines.push(format!("  subgraph cluster{variant} {{"));
        lines.push(format!("    label={};", quoted(&[&format!("{}: {}", graph.name, graph.summary)])));
        for (from, node) in graph.nodes.iter().enumerate() {
            let size = node.bytes.map(|bytes| format!(", {bytes} bytes")).unwrap_or_default();
            let label = quoted(&[&node.label, &format!("{}{size}", node.fate)]);
            lines.push(format!("    {} [label={label}, {}];", id(from), look(node.kind)));
            for edge in &node.edges {
                lines.push(format!("    {} -> {} [label={}];", id(from), id(edge.to), quoted(&[&edge.note])));
            }
        }
        lines.push("  }".into());
        lines.extend(
            graph.roots.iter().enumerate().map(|(entry, root)| format!("  entry{entry} -> {};", id(root.0))),
        );
    }
    lines.join("\n") + "\n}\n"
}

fn look(kind: Kind) -> &'static str {
    match kind {
        Kind::Kept => "fillcolor=\"#d7ecff\"",
        Kind::Cloned => "fillcolor=\"#dff5e1\"",
        Kind::Overridden => "fillcolor=\"#f8ddf5\"",
        Kind::Inlined => "style=\"rounded,dashed\"",
        Kind::Left => "color=gray60, fontcolor=gray40",
    }
}

/// Lines as a string that Graphviz shows as it is. It reads entities and backslashes even in quotes.
fn quoted(lines: &[&str]) -> String {
    let escape = |line: &&str| {
        line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
    };
    format!("\"{}\"", lines.iter().map(escape).join("\\n"))
}
