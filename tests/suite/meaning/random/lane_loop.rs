//! Loops over the lanes, and the statements in them.

use super::expression::convert;
use super::writer::{Feature::*, Type, U32, U64, Writer};

impl Writer {
    pub fn lane_loop(&mut self) -> String {
        let counter = self.pick(&["unsigned", "unsigned", "int", "unsigned long", "u8"]);
        let head = match self.uses(OddLoops, 2).then(|| self.rng.u32(..13)) {
            Some(0) => "l = lanes; l-- > 0;",
            Some(1) => "l = 1; l < lanes; l++",
            Some(2) => "l = 0; l + 1 < lanes; l++",
            Some(3) => "l = 0; l < lanes; l += 2",
            Some(4) => "l = 0; l < lanes && l < k % 11; l++",
            Some(5) => "l = 0; l != lanes; l++",
            Some(6) => "l = k & 1; l <= lanes - 1; l++",
            // These count past the top of 32 bits.
            Some(7) => "l = 0; (u32)(-(k & 63) + l) < (u32)(-(k & 63) + lanes); l++",
            Some(8) => "l = 0; (u32)(-(k & 7) + l) != (u32)(-(k & 7) + lanes); l++",
            Some(9) => "l = 0; l < lanes - (lanes & 1); l++",
            Some(10) => "l = 0; l < (k % 19 < lanes ? k % 19 : lanes); l++",
            Some(11) => "l = 0; l < lanes && (k & 15) + l < 17; l++",
            Some(_) => "l = lanes / 2; l < lanes; l++",
            None => "l = 0; l < lanes; l++",
        };
        if self.uses(Carries, 2) {
            return self.carrying_loop(&format!("{counter} {head}"));
        }
        let guard = self.uses(OddLoops, 8).then_some("l = 0; l < MAX; l++) if (l < lanes");
        let (head, outer) = (guard.unwrap_or(head), self.scope.lane.replace("l"));
        let body = self.lane_block(2, 3);
        self.scope.lane = outer;
        format!("for ({counter} {head}) {body}")
    }

    pub fn lane_block(&mut self, depth: u32, most: u32) -> String {
        let scope = self.scope.clone();
        let statements: String =
            (0..self.rng.u32(1..=most)).map(|_| self.lane_statement(depth) + "\n").collect();
        self.scope = scope;
        format!("{{\n{statements}}}")
    }

    fn lane_statement(&mut self, depth: u32) -> String {
        if depth > 0 && self.uses(Conditions, 4) {
            let (condition, then) = (self.condition(), self.lane_block(depth - 1, 2));
            let otherwise = if self.one_in(2) { self.lane_block(depth - 1, 1) } else { "{}".into() };
            return format!("if {condition} {then} else {otherwise}");
        }
        if depth > 0 && self.uses(InnerLoops, 4) {
            return self.inner_loop(depth - 1);
        }
        if depth > 0 && self.uses(Switches, 6) {
            let (value, [a, b, c]) = (self.leaf(U32), [(); 3].map(|()| self.lane_block(0, 1)));
            return format!("switch ({value} & 7) {{ case 0: {a} case 1: case 5: {b} break; default: {c} }}");
        }
        if self.uses(Exits, 5) {
            let exit = format!("return {}", self.scope.result);
            return format!("if {} {};", self.condition(), self.pick(&["break", "break", "continue", &exit]));
        }
        if self.uses(Reductions, 3) {
            return self.reduction();
        }
        if self.uses(Effects, 5) {
            return self.effect();
        }
        if self.scope.has_edge && self.uses(Guarded, 3) {
            return self.at_the_edge();
        }
        if self.scope.has_edge && self.uses(Columns, 2) {
            return self.columns();
        }
        if self.uses(Bytes, 4) && !self.ty.is_float() && !self.other.is_float() {
            return self.bytes();
        }
        if self.one_in(4) {
            let ty = self.some_type();
            let value = self.expression(ty, 2);
            let name = self.variable(ty);
            return format!("{ty} {name} = {value};\n{}", self.store());
        }
        self.store()
    }

    pub fn store(&mut self) -> String {
        let array = self.array();
        let place = self.element(&array);
        self.update(&place, array.ty)
    }

    fn update(&mut self, place: &str, ty: Type) -> String {
        let operators: &[&str] = match ty.name.as_bytes()[0] {
            b'f' => &["=", "+=", "*="],
            b'u' => &["=", "+=", "^=", "-="],
            _ => &["=", "^="],
        };
        format!("{place} {} {};", self.pick(operators), self.expression(ty, 2))
    }

    /// Changes a variable, which may outlive the lane.
    fn reduction(&mut self) -> String {
        let (name, ty) = self.rng.choice(&self.scope.variables).unwrap().clone();
        let (value, l) = (self.leaf(ty), self.scope.lane.unwrap());
        match self.rng.u32(..9) {
            0 => format!("if ({value} {} {name}) {name} = {value};", self.pick(&["<", ">"])),
            1 => format!("if {} {name} = {l};", self.condition()),
            2 if !ty.is_float() => format!("{name} = (u64){name} * 31 + {value};"),
            3 if !ty.is_float() => format!("{name} |= (u64){} << {l};", self.condition()),
            4 if !ty.is_float() => format!("{name} {}= {value};", self.pick(&["&", "|"])),
            5 => format!("{name} = {name} {} {};", self.pick(&["&&", "||"]), self.condition()),
            _ => self.update(&name, ty),
        }
    }

    /// A loop whose trip count differs between the lanes, or is short and constant, or is the lane count.
    fn inner_loop(&mut self, depth: u32) -> String {
        let scope = self.scope.clone();
        let ty = self.some_type();
        let start = self.leaf(ty);
        let carried = self.variable(ty);
        let (counter, limit) = (self.name("j"), self.leaf(U32));
        self.scope.values.push((counter.clone(), U32));
        let test = match self.rng.u32(..5) {
            0 => format!("{counter} < 3"),
            1 => format!("{counter} < {}", self.pick(&["lanes", "l"])),
            2 => format!("{counter} < 9 && {}", self.condition()),
            _ => format!("{counter} < ({limit} & 7)"),
        };
        let step = self.update(&carried, ty);
        let body = if self.one_in(2) { self.lane_block(depth, 2) } else { String::new() };
        let after = self.store();
        let array = self.array();
        let kept = format!("{} = {};", self.element(&array), convert(&carried, ty, array.ty));
        self.scope = scope;
        format!(
            "{{ {ty} {carried} = {start}; u32 {counter} = 0;\nfor (; {test}; {counter}++) {{ {step} {body} }}\n{after} {kept} }}"
        )
    }

    fn effect(&mut self) -> String {
        let (value, array) = (self.leaf(U64), self.array());
        match self.rng.u32(..6) {
            0 => format!("note({value});"),
            1 => format!("total += {value};"),
            2 => format!("port = port * 3 + {value};"),
            3 => {
                let (condition, row, value) = (self.condition(), self.row(&array), self.leaf(array.ty));
                format!("if {condition} {{ {row}[packed % lanes] = {value}; packed++; }}")
            }
            4 => {
                let (ty, a, b) = (array.ty, self.element(&array), self.element(&array));
                format!("{{ {ty} *x = &{a}, *y = &{b}, swap = *x; *x = *y; *y = swap; }}")
            }
            _ => {
                let (ty, condition, a, b) =
                    (array.ty, self.condition(), self.element(&array), self.element(&array));
                format!("*({condition} ? &{a} : &{b}) = {};", self.leaf(ty))
            }
        }
    }

    /// Sees an element's bytes, or an element that straddles two.
    fn bytes(&mut self) -> String {
        let array = self.array();
        let (row, size) = (self.row(&array), array.ty.bits / 8);
        let (byte, element) = (self.rng.u32(..size), self.element(&array));
        match self.rng.u32(..7) {
            4.. if size > 1 => self.word_of_bytes(&row, size),
            0 => format!("((u8 *){row})[{size} * l + {byte}] ^= {};", self.leaf(U32)),
            1 => format!("{element} = ((u8 *){row})[l] | (u32)((u8 *){row})[{size} * l + {byte}] << 8;"),
            2 if array.wide => format!("__builtin_memmove(&{element}, (u8 *)({row} + l) + {byte}, {size});"),
            _ => format!("((u8 *){row})[l] = {};", self.leaf(U32)),
        }
    }

    /// Touches memory that ends, at an unmapped page, before the lanes do.
    fn at_the_edge(&mut self) -> String {
        let (ty, array) = (self.ty, self.array());
        let at = self.pick(&["edge[l]", "edge[l]", "edge[n - 1 - l]", "edge[0]"]);
        let access = if self.one_in(2) {
            self.update(at, ty)
        } else {
            format!("{} = {};", self.element(&array), convert(at, ty, array.ty))
        };
        match self.rng.u32(..3) {
            0 => format!("if (l >= n) break; else {access}"),
            _ => format!("if (l < n) {access}"),
        }
    }
}
