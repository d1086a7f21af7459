//! Results as Markdown tables that also read well on a terminal.

use crate::measure::Results;
use llspec_bench::contenders::Role;
use tabled::builder::Builder;
use tabled::settings::Style;

fn size_name(size: usize) -> String {
    let unit = size.ilog(1024);
    format!("{} {}", size >> (10 * unit), ["B", "KiB", "MiB"][unit as usize])
}

fn render(table: Builder) -> String {
    format!("{}\n", table.build().with(Style::markdown()))
}

/// Every contender at every size, with each variant's ratio to its twin.
pub fn detail(results: &Results) -> String {
    let mut table = Builder::new();
    let sizes = results.kernel.sizes.iter().map(|&size| size_name(size));
    table.push_record([format!("`{}`, GB/s (of twin)", results.kernel.entry)].into_iter().chain(sizes));
    for (at, row) in results.rows.iter().enumerate().filter(|(_, row)| row.contender.role != Role::Twin) {
        let cells = row.speeds.iter().enumerate().map(|(column, speed)| match row.contender.role {
            Role::Llspec => format!("{speed:.2} ({:.2})", speed / results.rows[at + 1].speeds[column]),
            _ => format!("{speed:.2}"),
        });
        table.push_record([row.contender.name.clone()].into_iter().chain(cells));
    }
    render(table)
}

/// One line for each kernel.
pub fn summary(all: &[Results]) -> String {
    let mut table = Builder::new();
    table.push_record([
        "At 16 KiB",
        "Fastest variant",
        "GB/s",
        "Of its twin",
        "Fastest peer",
        "Of that peer",
    ]);
    for results in all {
        let [(variant, speed), (_, twin_speed), (peer, peer_speed)] = results.headline();
        table.push_record([
            format!("`{}`", results.kernel.entry),
            variant.trim_start_matches("llspec ").into(),
            format!("{speed:.2}"),
            format!("{:.2}", speed / twin_speed),
            peer.into(),
            format!("{:.2}", speed / peer_speed),
        ]);
    }
    render(table)
}
