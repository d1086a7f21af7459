//! Expressions without side effects or undefined behaviour.

use super::writer::{Array, Feature::*, Type, U32, Writer};

impl Writer {
    /// A value of the given type.
    pub fn expression(&mut self, ty: Type, depth: u32) -> String {
        if depth == 0 || self.one_in(6) {
            return self.leaf(ty);
        }
        if self.uses(Conditions, 6) {
            let (condition, a, b) =
                (self.condition(), self.expression(ty, depth - 1), self.expression(ty, depth - 1));
            return format!("({ty})({condition} ? {a} : {b})");
        }
        let (a, b) = (self.expression(ty, depth - 1), self.expression(ty, depth - 1));
        if let Some(function) = self.scalar_function(ty) {
            return format!("{function}({a}, {b})");
        }
        let text = if ty.is_float() { self.float(ty, &a, &b) } else { self.integer(ty, &a, &b) };
        format!("({ty})({text})")
    }

    fn float(&mut self, ty: Type, a: &str, b: &str) -> String {
        let (x, y, f) = (self.leaf(ty), self.leaf(ty), if ty.bits == 32 { "f" } else { "" });
        match self.rng.u32(..10) {
            0 => format!("{a} * {b} + {x}"),
            1 => format!("{x} < {y} ? {x} : {y}"),
            2 => format!("__builtin_sqrt{f}(__builtin_fabs{f}({a}))"),
            3 => format!("__builtin_floor{f}({a}) - {b}"),
            4 => format!("{a} / {b}"),
            6 if self.uses(Guarded, 1) => format!(
                "__builtin_fabs({x}) < 1e9 ? __builtin_{}{f}({x} * 2048.5{f}) : 1",
                self.pick(&["lrint", "lround"])
            ),
            5 if self.uses(Guarded, 1) => format!("{x} > -250 ? __builtin_sqrt{f}({x}) : {a}"),
            _ => format!("{a} {} {b}", self.pick(&["+", "-", "*"])),
        }
    }

    fn integer(&mut self, ty: Type, a: &str, b: &str) -> String {
        let (x, y, bits) = (self.leaf(ty), self.leaf(ty), ty.bits);
        let (wide, unsigned, by) =
            (if bits == 64 { "u64" } else { "u32" }, ty.unsigned(), self.rng.u32(1..bits));
        // Each of these traps or is poison in the lanes that its condition leaves out.
        if self.uses(Guarded, 4) {
            return match self.rng.u32(..4) {
                0 => format!("{y} > 0 ? {a} {} {y} : {b}", self.pick(&["/", "%"])),
                1 => format!("({unsigned}){y} < {bits} ? ({wide}){a} << {y} : {b}"),
                2 => format!("({wide}){x} < 1000 ? (i32){x} * (i32){x} : {b}"),
                _ => format!("(u32){x} ? __builtin_{}((u32){x}) : 32", self.pick(&["clz", "ctz"])),
            };
        }
        match self.rng.u32(..20) {
            0 => format!("{a} >> {by}"),
            1 => format!("({wide}){a} << {by}"),
            2 => format!("__builtin_rotateleft{bits}({a}, {by})"),
            3 => format!("{a} >> ({b} & {})", bits - 1),
            4 => format!("{x} {} {y} ? {x} : {y}", self.pick(&["<", ">"])),
            5 => format!("{a} {} {}", self.pick(&["/", "%"]), self.pick(&[3, 8, 10])),
            6 => format!("__builtin_popcountll(({unsigned}){a})"),
            7 => format!(
                "({unsigned})(({wide}){x} + ({wide}){y}) < ({unsigned}){x} ? -1 : ({wide}){x} + ({wide}){y}"
            ),
            8 if bits < 32 => format!("({a} + {b} + 1) >> 1"),
            8 => format!("__builtin_bswap{bits}({a})"),
            9 if bits < 64 => format!("(u64){a} * (u64){b} >> {bits}"),
            10 if self.uses(Gathers, 1) => self.look_up(),
            12 if bits < 32 => {
                format!("((u8){x} * (u8){y} + (u8){a}) {}", self.pick(&["/ 255", ">> 8", "% 7", "> 999"]))
            }
            16 if bits < 32 => {
                let mixed = format!(
                    "({x} * {} - {y} * {} + {})",
                    self.rng.i32(-200..200),
                    self.rng.i32(0..130),
                    self.rng.i32(-999..999)
                );
                match self.rng.u32(..5) {
                    0 => format!("__builtin_abs{mixed} >> {}", by % 9),
                    1 => format!("{mixed} / {by}"),
                    2 => format!("{mixed} {} {a}", self.pick(&["<", ">= 9u +", "^"])),
                    3 => format!("{mixed} >> {by} < -9 ? -9 : {mixed} >> {by}"),
                    _ => format!("(u8){x} + ({mixed} & 255) > 255 ? 255 : (u8){x} + ({mixed} & 255)"),
                }
            }
            17 if self.scope.has_edge && ty == self.ty && self.uses(Gathers, 1) => {
                format!(
                    "(({ty} *){})[{} & {}]",
                    self.pick(&["a", "b + 3"]),
                    self.leaf(U32),
                    self.pick(&[7, 15, 31])
                )
            }
            13 if self.uses(Gathers, 1) => self.look_up(),
            14 => format!(
                "({{ {ty} result; {ty} over = __builtin_{}_overflow({x}, {y}, &result); result ^ over; }})",
                self.pick(&["add", "sub", "mul"])
            ),
            15 if self.uses(Guarded, 1) => {
                format!("{a} {} ({y} == 0 || {y} == ({ty})-1 ? 7 : {y})", self.pick(&["/", "%"]))
            }
            11 => format!("-({wide}){}", self.condition()),
            _ => format!("({wide}){a} {} ({wide}){b}", self.pick(&["+", "+", "-", "*", "^", "^", "&", "|"])),
        }
    }

    fn look_up(&mut self) -> String {
        let (table, index) = (self.pick(&["bytes", "bytes", "shorts", "words", "longs"]), self.leaf(U32));
        format!(
            "{table}[{index} {}]",
            self.pick(&["& 3", "& 7", "& 15", "& 31", "& 63", "% 10", "% 19 + 5", ">> 28"])
        )
    }

    pub fn condition(&mut self) -> String {
        let ty = self.some_type();
        let (a, b) = (self.leaf(ty), self.leaf(ty));
        match (self.rng.u32(..10), self.scope.lane) {
            (0, _) => format!("({} {} {})", self.condition(), self.pick(&["&&", "||"]), self.condition()),
            (1, _) => format!("(k >> {} & 1)", self.rng.u32(..64)),
            (2, Some(l)) => {
                format!("({l} {})", self.pick(&["& 1", "== 0", "< lanes / 2", "!= lanes - 1", "< k % 9"]))
            }
            (3 | 4, _) if !ty.is_float() => format!("(({a} & 7) {} 0)", self.pick(&["==", "!="])),
            _ => format!("({a} {} {b})", self.pick(&["<", "<", ">=", ">", "==", "!="])),
        }
    }

    pub fn leaf(&mut self, ty: Type) -> String {
        let (text, from) = match self.rng.u32(..10) {
            0 if ty.is_float() => (self.pick(&["0.0", "-0.0", "0.1", "1.0", "-2.5", "1e7"]).into(), ty),
            0 => (self.pick(&["0", "1", "2", "-1", "127", "0x8000", "0x9e3779b97f4a7c15"]).into(), ty),
            1 => (format!("(u32){}", self.scope.lane.unwrap_or("lanes")), U32),
            2..=7 if !self.scope.arrays.is_empty() => {
                let array = self.array();
                (self.element(&array), array.ty)
            }
            _ => self.rng.choice(&self.scope.values).unwrap().clone(),
        };
        convert(&text, from, ty)
    }

    /// An element of the array, in bounds for every lane count.
    pub fn element(&mut self, array: &Array) -> String {
        let index = self.index(array.wide);
        format!("{}[{index}]", self.row(array))
    }

    fn index(&mut self, wide: bool) -> String {
        let Some(l) = self.scope.lane else { return self.pick(&["0", "lanes - 1", "lanes / 2"]).into() };
        let c = self.rng.u32(1..4);
        if self.uses(Gathers, 8) {
            let value = self.leaf(U32);
            return if wide {
                format!("{value} & {}", self.pick(&[3, 63]))
            } else {
                format!("{value} % lanes")
            };
        }
        if self.uses(Permutations, 3) {
            return match self.rng.u32(..7) {
                0 => format!("lanes - 1 - {l}"),
                1 => format!("({l} + {c}) % lanes"),
                2 => format!("({l} ^ {c}) % lanes"),
                3 => format!("{l} / 2"),
                4 => format!("{l} ? {l} - 1 : 0"),
                5 => format!("({l} + k % 5) % lanes"),
                _ => self.pick(&["0", "lanes - 1"]).into(),
            };
        }
        if wide && self.uses(Strides, 2) {
            return match self.rng.u32(..8) {
                0 => format!("{l} + {c}"),
                5 => format!("(u32)k + (u32){l} + back"),
                6 => format!("9L + (i32)({l} - (u32)(k & 7))"),
                1 => format!("{} * {l} + {}", c + 1, self.rng.u32(..=c)),
                2 => format!("lanes + {l}"),
                3 => format!("{l} * (k & 3)"),
                // The sum wraps, so the elements are not always adjacent.
                4 => format!("(u8)({l} + 250 + (k & 7))"),
                _ => format!("{l} + (k & 7)"),
            };
        }
        if wide && self.scope.in_blocks { format!("i + {l}") } else { l.into() }
    }
}

/// A conversion that is defined for every value.
pub fn convert(text: &str, from: Type, to: Type) -> String {
    if from.is_float() && !to.is_float() {
        format!("({to})(__builtin_fabs({text}) < 1e9 ? (i32){text} : 7)")
    } else {
        format!("({to}){text}")
    }
}
