//! The commands that run the user's program once for each variant.

mod check;
mod run;
mod tune;
mod workbench;

pub use check::Check;
pub use tune::Tune;

use itertools::Itertools;

/// Rows as left-aligned columns.
fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; N]| {
        let mut cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
