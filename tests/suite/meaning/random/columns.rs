//! Neighbouring elements for each lane: pixels, structs and the rows of a transposition.

use super::expression::convert;
use super::writer::{Array, Type, Writer};

impl Writer {
    /// Reads some columns, works on them alike or not, and writes them in the same layout or another.
    pub fn columns(&mut self) -> String {
        let count = self.pick(&[2, 2, 3, 4, 4, 8]);
        let (from, from_ty) = self.layout(count);
        let (to, ty) = if self.one_in(4) { (from.clone(), from_ty) } else { self.layout(count) };
        let (other, other_ty) = self.layout(count);
        let shared = self.leaf(ty);
        let mut order: Vec<_> = (0..count).collect();
        if self.one_in(3) {
            self.rng.shuffle(&mut order);
        }
        let (style, operator) = (self.rng.u32(..5), if ty.is_float() { "+" } else { "^" });
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        for (column, source) in order.into_iter().enumerate() {
            let name = self.variable(ty);
            loads.push(format!("{ty} {name} = {};", convert(&from[source], from_ty, ty)));
            let value = match style {
                0 => name,
                1 => format!("{name} {operator} {shared}"),
                2 => format!("{name} {operator} {}", convert(&other[column], other_ty, ty)),
                3 => format!("{name} < {shared} ? {name} : ({ty}){column}"),
                _ => self.expression(ty, 1),
            };
            stores.push(if self.one_in(12) { String::new() } else { format!("{} = {value};", to[column]) });
        }
        match self.one_in(2) {
            true => loads.join(" ") + &stores.join(" "),
            false => loads.iter().zip(&stores).map(|(load, store)| format!("{load} {store} ")).collect(),
        }
    }

    /// An element for each column.
    fn layout(&mut self, count: usize) -> (Vec<String>, Type) {
        let Array { name, ty, wide, rows } = self.array();
        let (exact, gapped, short) = (count.to_string(), (count + 1).to_string(), (count - 1).to_string());
        let stride = self.pick(&[&exact, &exact, &exact, &gapped, &short, "8", "(k % 9)", "(lanes & 15)"]);
        let style = self.rng.u32(..6);
        let element = |column| match (wide, rows, style) {
            (true, _, 0) => format!("{name}[{column} * lanes + l]"),
            (true, _, 1) if ty == self.ty => format!("starts[l][{column}]"),
            (true, ..) => format!("{name}[{stride} * l + {column}]"),
            (_, true, _) => format!("{name}[{}][l]", column % 3),
            _ => format!("{name}[l]"),
        };
        ((0..count).map(element).collect(), ty)
    }
}
