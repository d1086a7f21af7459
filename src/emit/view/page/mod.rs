//! `--emit html`: one page with the call graph, and each function's IR and assembly across the variants.

use super::report::{Graph, graphs};
use crate::job::allow_optimization;
use crate::llvm::{Machine, ModuleExt, load};
use crate::output::Part;
use crate::plan::Plan;
use crate::symbol::readable;
use inkwell::context::Context;
use inkwell::module::Module;
use itertools::Itertools;
use serde_json::json;
use std::collections::BTreeMap;

/// Symbols, each with its code as text.
pub type Listings = Vec<(String, String)>;

/// The IR of the input's functions. A front end keeps each variable in memory, which buries what the code does.
pub fn generic(machine: &Machine, module: &Module, plan: &Plan) -> Listings {
    let functions = plan.functions.keys().map(String::as_str);
    let copy = module.slice(&functions.clone().filter_map(|name| module.named(name)).collect());
    copy.functions().into_iter().for_each(allow_optimization);
    machine.run(&copy, "function(mem2reg)");
    ir(copy, functions)
}

pub fn page(generic: &Listings, plan: &Plan, parts: &[Part]) -> String {
    let graphs = graphs(plan, parts);
    let functions = graphs.iter().flat_map(|graph| &graph.nodes).map(|node| &node.function).unique();
    let names = functions.map(|name| (name, readable(name))).sorted_by(|a, b| a.1.cmp(&b.1));
    let variants =
        graphs.iter().filter_map(|graph| Some(variant(graph, parts.iter().find(|p| p.name == graph.name)?)));
    let data = json!({
        "name": plan.name,
        "triple": plan.triple,
        "names": names.collect_vec(),
        "generic": generic,
        "variants": variants.collect_vec(),
    });
    // The script builds the page from this with `textContent`. With no `<`, nothing in it can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let scripts = [include_str!("graph.js"), include_str!("code.js"), include_str!("page.js")].concat();
    include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", &scripts)
        .replace("/* data */", &data)
}

fn variant(graph: &Graph, part: &Part) -> serde_json::Value {
    let symbols = graph.nodes.iter().filter(|node| node.bytes.is_some()).map(|node| node.symbol.as_str());
    let context = Context::create();
    let module = part.ir.as_ref().and_then(|text| load::parse(&context, text.as_bytes()).ok());
    let ir = module.map(|module| ir(module, symbols.clone())).unwrap_or_default();
    let mut bodies = functions(part.assembly.as_deref().unwrap_or_default());
    let assembly = symbols.filter_map(|symbol| {
        Some((symbol, bodies.remove(symbol).or_else(|| bodies.remove(format!("_{symbol}").as_str()))?))
    });
    json!({ "graph": graph, "ir": ir, "assembly": assembly.collect_vec() })
}

fn ir<'a>(module: Module, symbols: impl Iterator<Item = &'a str>) -> Listings {
    module.strip_debug_info();
    let listing = |symbol: &str| {
        let text = format!("{:?}", module.named(symbol)?);
        Some((
            symbol.into(),
            text.lines().filter(|line| !line.starts_with("; Function Attrs")).join("\n").trim().into(),
        ))
    };
    symbols.filter_map(listing).collect()
}

/// Splits assembly at each symbol's label, and leaves out the directives and the labels that nothing jumps to.
fn functions(assembly: &str) -> BTreeMap<String, String> {
    let mut bodies = BTreeMap::<String, String>::new();
    let mut current = None;
    for line in assembly.lines() {
        let label = line.strip_suffix(':').filter(|_| !line.starts_with(char::is_whitespace));
        let is_block = label.is_some_and(|label| label.trim_start_matches('.').starts_with("LBB"));
        let is_local =
            |label: &str| [".L", "Ltmp", "Lfunc_", "Lloh", "LCPI"].iter().any(|l| label.starts_with(l));
        match label {
            Some(label) if !is_block && !is_local(label) => {
                let unquoted = serde_json::from_str(label).ok().filter(|_| label.starts_with('"'));
                current = Some(bodies.entry(unquoted.unwrap_or(label.into())).or_default());
            }
            Some(_) if !is_block => {}
            _ if !is_block && (line.trim().is_empty() || line.trim_start().starts_with('.')) => {}
            _ => current.iter_mut().for_each(|body| body.extend([line, "\n"])),
        }
    }
    bodies
}
