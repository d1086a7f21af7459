//! Variables that pass from lane to lane, and words that are taken apart.

use super::expression::convert;
use super::writer::{U32, U64, Writer};

impl Writer {
    /// A loop that keeps earlier values, a running total or a record, which the code after it then uses.
    pub fn carrying_loop(&mut self, head: &str) -> String {
        let (ty, scope) = (self.some_type(), self.scope.clone());
        let starts = [(); 2].map(|()| self.leaf(ty));
        let (a, b, x) = (self.name("a"), self.name("b"), self.name("x"));
        self.scope.lane = Some("l");
        let (value, array) = (self.expression(ty, 1), self.array());
        let (place, order) = (self.element(&array), self.pick(&["<", ">", "<=", ">="]));
        let keep = |name: &str| format!("{place} = {};", convert(name, ty, array.ty));
        let sum = match ty.is_float() {
            true => format!("{a} + {x}"),
            false => format!("(u64){a} {} (u64){x}", self.pick(&["+", "^"])),
        };
        let step = match self.rng.u32(..9) {
            0 => format!("{} {a} = {x};", keep(&a)),
            1 => format!("{} {b} = {a}; {a} = {x};", keep(&b)),
            2 => format!("{a} = {sum}; {}", keep(&a)),
            3 => format!("{} {a} = {sum}; {b} = {a};", keep(&a)),
            4 => format!("if ({x} {order} {a}) {a} = {x}, {b} = l;"),
            5 => format!("if ({x} {order} {a}) {a} = {x}; {}", keep(&x)),
            6 => {
                format!("{} {a} = {a} {order} {x} ? {a} : {x}; {b} = {x} {order} {b} ? {x} : {b};", keep(&x))
            }
            7 => format!("{} {a} = l;", keep(&a)),
            _ => format!("{b} = {a}; if ({x} {order} {a}) {a} = {x}; {}", keep(&b)),
        };
        let more = if self.one_in(3) { self.lane_block(1, 1) } else { String::new() };
        self.scope = scope;
        format!(
            "{{ {ty} {a} = {}, {b} = {};\nfor ({head}) {{ {ty} {x} = {value}; {step} {more} }}\nnote({} + 3 * {}); }}",
            starts[0],
            starts[1],
            convert(&a, ty, U64),
            convert(&b, ty, U64)
        )
    }

    /// Reads a word byte by byte and writes it back so, in either order or in none.
    pub fn word_of_bytes(&mut self, row: &str, size: u32) -> String {
        let mut order = || {
            let mut order: Vec<u32> = (0..size - u32::from(self.one_in(8))).collect();
            match self.rng.u32(..5) {
                0 => self.rng.shuffle(&mut order),
                1 | 2 => order.reverse(),
                _ => {}
            }
            order
                .into_iter()
                .enumerate()
                .map(move |(i, at)| (format!("((u8 *){row})[{size} * l + {at}]"), 8 * i))
        };
        let (from, to) = (order(), order());
        let word: String = from.map(|(byte, bits)| format!(" | (u64){byte} << {bits}")).collect();
        let between = if self.one_in(6) { self.store() } else { String::new() };
        let shift = self.pick(&[0, 0, 3, 8]);
        let stores: String =
            to.map(|(byte, bits)| format!("{byte} = word >> {}; ", (bits + shift) % 64)).collect();
        format!("{{ u64 word = (0{word}) * 5 + {}; {between} {stores} }}", self.leaf(U32))
    }
}
