//! A marked call graph: an entry, and helpers that take their lanes in each of the three storage styles.

use super::expression::convert;
use super::writer::{Array, Function, Scope, Shape, Type, U64, Writer};

/// A program whose global names all start with `p_`.
pub struct Program {
    pub source: String,
    /// Its declarations for driver.c.
    pub declarations: String,
    /// Its `struct program`.
    pub row: String,
}

pub fn generate(seed: u64) -> Program {
    let mut writer = Writer::new(seed);
    let mut source: String = (0..writer.rng.u32(..3)).map(|_| writer.helper(seed)).collect();
    let (ty, other, name) = (writer.ty, writer.other, format!("p_{seed}"));
    let overlaps = other.bits == 8 && !ty.is_float();
    let restrict = if !overlaps && writer.one_in(2) { "restrict " } else { "" };
    let (index, counter) = (writer.rng.usize(..7), writer.index_type());
    let parameters = format!("{ty} *a, {ty} *b, {other} *{restrict}c, {ty} *edge, unsigned n, u64 k");
    let parameters = insert(&parameters, index, &format!("LLSPEC_INDEX {counter} lanes"));
    let arrays = [("a", ty), ("b", ty), ("c", other)];
    let arrays = arrays.map(|(name, ty)| Array { name: name.into(), ty, wide: true, rows: false });
    let body = writer.body(Scope { arrays: arrays.into(), has_edge: true, ..Scope::default() }, None);
    let mark = writer.pick(&["LLSPEC_SPECIALIZE", "LLSPEC_SPECIALIZE", "LLSPEC_MULTIVERSION"]);
    // Nothing calls a static entry's generic form, which halves the time to compile it.
    let linkage = if writer.one_in(8) { "" } else { "static " };
    let starts =
        format!("{ty} *starts[MAX]; for (int l = 0; l < lanes; l++) starts[l] = b + (l ^ k % 3) * (k % 11);");
    let starts = if body.contains("starts[") { &starts } else { "" };
    source +=
        &format!("{mark} {linkage}u64 {name}({parameters}) {{\nu32 back = opposite; {starts}\n{body}}}\n");
    let arguments = insert("a, b, c, edge, n, k", index, "driver_lanes");
    source += &format!("ADAPTER({name}, {arguments})\n");

    let declarations = format!("u64 {name}_run(PARAMETERS), twin_{seed}_run(PARAMETERS);\n");
    let [floats, c_floats, overlaps] = [ty.is_float(), other.is_float(), overlaps].map(u8::from);
    let (size, c_size) = (ty.bits / 8, other.bits / 8);
    let row = format!(
        "{{{seed}, {size}, {floats}, {c_floats}, {c_size}, {overlaps}, {name}_run, twin_{seed}_run}},\n"
    );
    Program { source, declarations, row }
}

fn insert(list: &str, position: usize, item: &str) -> String {
    let mut items: Vec<_> = list.split(", ").collect();
    items.insert(position, item);
    items.join(", ")
}

impl Writer {
    fn index_type(&mut self) -> &'static str {
        self.pick(&["unsigned", "unsigned", "const unsigned", "int", "unsigned long", "u8"])
    }

    fn helper(&mut self, seed: u64) -> String {
        let shape =
            self.pick(&[Shape::Pointers, Shape::Pointers, Shape::Rows, Shape::Structs, Shape::Scalars]);
        let (ty, name) = (self.ty, self.name(&format!("p_{seed}_")));
        let mark = self.pick(&[
            "LLSPEC_INLINE static",
            "LLSPEC_INLINE static",
            "LLSPEC_INLINE static",
            "LLSPEC_SPECIALIZE static",
            "LLSPEC_SPECIALIZE static",
            "LLSPEC_SPECIALIZE",
            "static",
            "__attribute__((noinline)) static",
        ]);
        let index = if shape == Shape::Rows { 0 } else { self.rng.usize(..4) };
        let function = Function { name: name.clone(), shape, index };
        let array = |name: &str, rows| Array { name: name.into(), ty, wide: false, rows };
        let (returns, parameters, arrays) = match shape {
            Shape::Pointers => {
                ("u64".into(), format!("{ty} *a, {ty} *b"), [array("a", false), array("b", false)])
            }
            Shape::Rows => {
                ("u64".into(), format!("{ty} m[3][lanes], {ty} *b"), [array("m", true), array("b", false)])
            }
            Shape::Structs => (
                format!("lanes_{ty}"),
                format!("lanes_{ty} s, lanes_{ty} z"),
                [array("s.v", false), array("z.v", false)],
            ),
            Shape::Scalars => {
                self.scope = Scope { values: vec![("x".into(), ty), ("y".into(), ty)], ..Scope::default() };
                let value = self.expression(ty, 2);
                self.functions.push(function);
                return format!(
                    "{mark} {ty} {name}({ty} x, {ty} y) {{ u64 k = 5, lanes = 3; return {value}; }}\n"
                );
            }
        };
        let counter = format!("LLSPEC_INDEX {} lanes", self.index_type());
        let parameters = insert(&format!("{parameters}, u64 k"), index, &counter);
        let mut body = String::new();
        if shape == Shape::Pointers && self.one_in(6) {
            let arguments = insert("a, b + lanes / 2, k", index, "lanes / 2");
            body = format!("if (lanes > 1) k += {name}({arguments});\n");
        }
        let scope = Scope { arrays: arrays.into(), ..Scope::default() };
        body += &self.body(scope, (shape == Shape::Structs).then_some("s"));
        self.functions.push(function);
        format!("{mark} {returns} {name}({parameters}) {{\n{body}}}\n")
    }

    fn body(&mut self, scope: Scope, result: Option<&str>) -> String {
        self.scope = scope;
        self.scope.values.push(("k".into(), U64));
        let parameters = self.scope.arrays.clone();
        let ty = self.some_type();
        let start = self.leaf(ty);
        let sum = self.variable(ty);
        let mut text = format!("u32 packed = 0; u64 called = 0; {ty} {sum} = {start};\n");
        let bits = match ty.name {
            "f32" | "f64" => {
                format!("({sum} != {sum} ? 0 : (union {{ {ty} f; {} u; }}){{{sum}}}.u)", ty.unsigned())
            }
            _ => sum,
        };
        self.scope.result = result.map_or(format!("called + packed + {bits}"), String::from);

        let entry = self.scope.has_edge;
        let mut needed: Vec<_> = self.functions.iter().filter(|_| entry).cloned().collect();
        needed.retain(|function| function.shape != Shape::Scalars);
        for function in &needed {
            text += &self.local(function.shape, self.ty);
        }
        if needed.is_empty() && (entry || self.one_in(3)) {
            let (shape, ty) = (self.pick(&[Shape::Pointers, Shape::Rows, Shape::Structs]), self.some_type());
            text += &self.local(shape, ty);
        }
        let mut steps: Vec<_> = needed.iter().map(|function| self.step(Some(function))).collect();
        steps.extend((0..self.rng.u32(1..=2)).map(|_| self.step(None)));
        self.rng.shuffle(&mut steps);
        text += &steps.concat();
        for local in self.scope.arrays.split_off(parameters.len()) {
            let out = self.rng.choice(&parameters).unwrap();
            let (from, to) = (format!("{}[l]", self.row(&local)), self.row(out));
            let offset = if out.wide { self.pick(&["", "300 + "]) } else { "" };
            let (value, operator) =
                (convert(&from, local.ty, out.ty), if out.ty.is_float() { "+=" } else { "^=" });
            text += &format!("for (unsigned l = 0; l < lanes; l++) {to}[{offset}l] {operator} {value};\n");
        }
        format!("{text}return {};\n", self.scope.result)
    }

    /// Declares and fills private storage.
    fn local(&mut self, shape: Shape, ty: Type) -> String {
        let name = self.name("v");
        let (declaration, name) = match shape {
            Shape::Rows => (format!("{ty} {name}[3][lanes]"), name),
            Shape::Structs => {
                (format!("lanes_{ty} {name}{}", self.pick(&["", " = {0}"])), format!("{name}.v"))
            }
            _ => (format!("{ty} {name}[{}]", self.pick(&["lanes", "MAX"])), name),
        };
        let rows = shape == Shape::Rows;
        let outer = self.scope.lane.replace("l");
        let value = self.expression(ty, 1);
        self.scope.lane = outer;
        let fill = match (rows, self.one_in(8)) {
            (_, true) => format!("__builtin_memset({name}, 0, sizeof {name});"),
            (true, _) => format!(
                "for (int r = 0; r < 3; r++) for (unsigned l = 0; l < lanes; l++) {name}[r][l] = {value} / (r + 1);"
            ),
            _ => format!("for (unsigned l = 0; l < lanes; l++) {name}[l] = {value};"),
        };
        self.scope.arrays.push(Array { name, ty, wide: false, rows });
        format!("{declaration};\n{fill}\n")
    }

    /// A lane loop or a call, perhaps inside a loop or a condition that all lanes share.
    fn step(&mut self, callee: Option<&Function>) -> String {
        let scope = self.scope.clone();
        let choice = self.rng.u32(..10);
        let around = match choice {
            0 => format!("for (int r = 0; r < {}; r++)", self.pick(&["2", "3", "10"])),
            1 => "for (unsigned r = 0; r < k % 4; r++)".into(),
            2 | 3 if scope.has_edge => "for (unsigned i = 0; i + lanes <= n; i += lanes)".into(),
            4 => format!("if {}", self.condition()),
            _ => String::new(),
        };
        self.scope.in_rounds = choice < 2;
        self.scope.in_blocks = around.contains("i += lanes");
        let other = self.rng.choice(&self.functions).cloned().filter(|_| self.one_in(4));
        let mut inner =
            callee.or(other.as_ref()).and_then(|f| self.call(f)).unwrap_or_else(|| self.lane_loop());
        if self.one_in(8) {
            inner += &self.store();
        }
        if self.one_in(12) {
            let [to, from] = [(); 2].map(|()| self.pointer());
            inner += &format!("__builtin_memmove({to}, {from}, lanes * sizeof({}));", self.ty);
        }
        self.scope = scope;
        format!("{around} {{ {inner} }}\n")
    }

    /// A pointer to lanes of the main type.
    fn pointer(&mut self) -> String {
        let array = self.find(|_| true).unwrap();
        let offset = if array.wide { self.pick(&["", " + 1", " + lanes"]) } else { "" };
        self.row(&array) + offset
    }

    fn find(&mut self, fits: impl Fn(&Array) -> bool) -> Option<Array> {
        let arrays: Vec<_> =
            self.scope.arrays.iter().filter(|array| array.ty == self.ty && fits(array)).collect();
        self.rng.choice(arrays).cloned()
    }

    fn call(&mut self, function: &Function) -> Option<String> {
        let narrower = ["(lanes + 1) / 2", "1", "lanes < 3 ? lanes : 3", "1 + k % lanes"];
        let lanes =
            if function.shape != Shape::Rows && self.one_in(4) { self.pick(&narrower) } else { "lanes" };
        let mut lanes_struct =
            || Some(self.find(|array| array.name.ends_with(".v"))?.name.trim_end_matches(".v").to_string());
        let (result, a, b) = match function.shape {
            Shape::Structs => (format!("{} =", lanes_struct()?), lanes_struct()?, lanes_struct()?),
            Shape::Pointers => ("called +=".into(), self.pointer(), self.pointer()),
            Shape::Rows => ("called +=".into(), self.find(|array| array.rows)?.name, self.pointer()),
            Shape::Scalars => return None,
        };
        let arguments = insert(&format!("{a}, {b}, k + called"), function.index, lanes);
        Some(format!("{result} {}({arguments});", function.name))
    }
}
