//! Times every contender of the chosen kernels, interleaved, and reports. See scripts/bench.

mod chart;
mod measure;
mod table;

use llspec_bench::contenders::built;
use llspec_bench::kernels::KERNELS;
use measure::Results;
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (mode, files) = arguments.split_first().expect("run this through scripts/bench");
    let rounds = if mode == "--quick" { 40 } else { 200 };

    let mut results = Vec::new();
    for kernel in KERNELS.iter().filter(|kernel| files.is_empty() || files.contains(&kernel.file.into())) {
        let result = Results::measure(kernel, rounds);
        println!("{}", table::detail(&result));
        results.push(result);
    }
    let machine = machine()?;
    let summary = format!(
        "{}\n{machine}; {}.\n",
        table::summary(&results),
        fs::read_to_string(built("peers.txt"))?.trim()
    );
    print!("{summary}");

    if mode == "--write" {
        let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
        let details: Vec<_> = results.iter().map(table::detail).collect();
        let page = fs::read_to_string(docs.join("performance.md"))?;
        let page = fill(&fill(&page, "summary", &summary), "details", &details.join("\n"));
        fs::write(docs.join("performance.md"), page)?;
        fs::write(docs.join("performance.svg"), chart::draw(&results, &machine))?;
    }
    Ok(())
}

fn machine() -> io::Result<String> {
    let info = fs::read_to_string("/proc/cpuinfo")?;
    let field = |name| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map_or("unknown", |(_, value)| value.trim())
    };
    Ok(format!("{} (family {}, model {})", field("model name"), field("cpu family"), field("model")))
}

/// Replaces what stands between `<!-- NAME -->` and the next `<!-- end -->`.
fn fill(page: &str, name: &str, text: &str) -> String {
    let start = format!("<!-- {name} -->");
    let (before, rest) = page.split_once(&start).expect("the page has lost a marker");
    let (_, after) = rest.split_once("<!-- end -->").expect("the page has lost a marker");
    format!("{before}{start}\n\n{text}\n<!-- end -->{after}")
}
