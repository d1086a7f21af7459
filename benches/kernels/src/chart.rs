//! The summary as a bar chart.

use crate::measure::Results;
use svg::Document;
use svg::node::element::{Rectangle, Text, Title};

const COLORS: [&str; 3] = ["#1f6feb", "#9ec5fe", "#8c959f"];
const WIDTH: usize = 760;
const LEFT: f64 = 130.0;
const LONGEST_BAR: f64 = 430.0;
const BAR: usize = 15;
const GROUP: usize = 3 * BAR + 14;
const TOP: usize = 62;

pub fn draw(all: &[Results], machine: &str) -> String {
    let title = "Plain C through llspec, the same with vector types, and the fastest peer";
    let height = TOP + all.len() * GROUP;
    let text =
        |words: &str, x: f64, y: usize| Text::new(words).set("x", x).set("y", y).set("fill", "#1f2328");
    let mut chart = Document::new()
        .set("viewBox", (0, 0, WIDTH, height))
        .set("width", WIDTH)
        .set("font-family", "system-ui, sans-serif")
        .set("font-size", 12)
        .add(Title::new(title))
        .add(Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white"))
        .add(text(title, 14.0, 26).set("font-size", 16).set("font-weight", 600))
        .add(text(&format!("GB/s at 16 KiB, each kernel to its own scale. {machine}"), 14.0, 45));
    for (group, results) in all.iter().enumerate() {
        let (bars, top) = (results.headline(), TOP + group * GROUP);
        let fastest = bars.iter().map(|&(_, speed)| speed).fold(0.0, f64::max);
        chart = chart.add(text(results.kernel.entry, 14.0, top + 2 * BAR - 4).set("font-weight", 600));
        for (at, ((name, speed), color)) in bars.into_iter().zip(COLORS).enumerate() {
            let (length, y) = ((speed / fastest * LONGEST_BAR).round(), top + at * BAR);
            let bar = Rectangle::new().set("x", LEFT).set("y", y).set("width", length).set("height", BAR - 2);
            let label = text(&format!("{speed:.2} {name}"), LEFT + length + 6.0, y + BAR - 4);
            chart = chart.add(bar.set("fill", color)).add(label);
        }
    }
    format!("{chart}\n")
}
