//! `llspec explain`: each variant's call graph as a tree.

use super::report::{Graph, Kind, code_sizes, graphs};
use crate::output::Output;
use clap::builder::styling::{AnsiColor, Style};
use std::collections::HashSet;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// The text has ANSI colours.
pub fn explain(output: &Output) -> String {
    let mut text = String::new();
    for graph in graphs(&output.plan, &output.parts) {
        let size = graph.bytes.map(|bytes| format!(", {bytes} bytes of code")).unwrap_or_default();
        text += &format!("{}: {}{size}\n", paint(BOLD, &graph.name), graph.summary);
        let roots = graph.roots.iter().map(|(to, entry)| Line::Call(*to, format!("entry {entry}")));
        draw(&graph, roots.collect(), &mut text);
        text.push('\n');
    }
    let base = output.parts.iter().find(|part| part.name == "base");
    if let Some((bytes, _)) = base.and_then(|base| code_sizes(base.object.as_deref()?)) {
        text += &format!("{}: generic code and dispatchers, {bytes} bytes of code\n", paint(BOLD, "base"));
    }
    text
}

enum Line<'a> {
    Call(usize, String),
    Loop(&'a (String, bool)),
}

fn draw<'a>(graph: &'a Graph, roots: Vec<Line<'a>>, text: &mut String) {
    let mut seen = HashSet::new();
    // The lines that each level has yet to draw.
    let mut levels = vec![roots.into_iter()];
    while let Some(level) = levels.last_mut() {
        let Some(line) = level.next() else {
            levels.pop();
            continue;
        };
        let own = if level.len() == 0 { "└── " } else { "├── " };
        let above =
            levels[..levels.len() - 1].iter().map(|level| if level.len() == 0 { "    " } else { "│   " });
        *text += &paint(DIM, &above.chain([own]).collect::<String>());
        match line {
            Line::Loop((words, true)) => *text += &paint(AnsiColor::Yellow.on_default(), words),
            Line::Loop((words, false)) => *text += &paint(AnsiColor::Cyan.on_default(), words),
            Line::Call(to, note) => {
                let node = &graph.nodes[to];
                let size = node.bytes.map(|bytes| format!(", {bytes} bytes")).unwrap_or_default();
                let note = if note.is_empty() { note } else { format!(" ({note})") };
                let (label, fate) = (paint(style(node.kind), &node.label), format!("{}{size}", node.fate));
                *text += &format!("{label}{}: {}", paint(DIM, &note), paint(Style::new(), &fate));
                let calls = node.edges.iter().map(|edge| Line::Call(edge.to, edge.note.clone()));
                let below: Vec<_> = node.loops.iter().map(Line::Loop).chain(calls).collect();
                if seen.insert(to) {
                    levels.push(below.into_iter());
                } else if !below.is_empty() {
                    *text += &paint(DIM, " (see above)");
                }
            }
        }
        text.push('\n');
    }
}

fn style(kind: Kind) -> Style {
    match kind {
        Kind::Kept => AnsiColor::Green.on_default().bold(),
        Kind::Cloned => AnsiColor::Green.on_default(),
        Kind::Overridden => AnsiColor::Magenta.on_default().bold(),
        Kind::Inlined => Style::new(),
        Kind::Left => DIM,
    }
}

/// The input's names are not for the terminal to obey.
fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", text.replace(char::is_control, "\u{fffd}"))
}
