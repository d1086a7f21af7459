//! The state of a program that is being written.

use fastrand::Rng;
use std::fmt;

/// A scalar type of prelude.h.
#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub name: &'static str,
    pub bits: u32,
}

pub const U32: Type = Type { name: "u32", bits: 32 };
pub const U64: Type = Type { name: "u64", bits: 64 };
const TYPES: [&str; 13] =
    ["u8", "u16", "u32", "u32", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f32", "f64"];

impl Type {
    pub fn is_float(self) -> bool {
        self.name.starts_with('f')
    }

    pub fn unsigned(self) -> String {
        format!("u{}", self.bits)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Each program uses a few of these. With all of them at once, no loop would be vectorized.
#[derive(Clone, Copy)]
pub enum Feature {
    Conditions,
    Exits,
    Reductions,
    InnerLoops,
    Switches,
    Permutations,
    Strides,
    Gathers,
    Guarded,
    Effects,
    OddLoops,
    MixedTypes,
    Columns,
    Bytes,
    Carries,
}

/// Storage with at least one element for each lane.
#[derive(Clone)]
pub struct Array {
    pub name: String,
    pub ty: Type,
    /// Whether it has 512 elements.
    pub wide: bool,
    /// Whether it is three such arrays.
    pub rows: bool,
}

/// How a function takes its lanes.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Pointers,
    Rows,
    Structs,
    Scalars,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub shape: Shape,
    /// The position of the index.
    pub index: usize,
}

/// What the code at hand may name.
#[derive(Clone, Default)]
pub struct Scope {
    pub arrays: Vec<Array>,
    /// Scalars that it may read.
    pub values: Vec<(String, Type)>,
    /// Scalars that it may change.
    pub variables: Vec<(String, Type)>,
    /// The counter of the lane loop.
    pub lane: Option<&'static str>,
    /// Whether `r` counts rows.
    pub in_rounds: bool,
    /// Whether `i` counts blocks of lanes.
    pub in_blocks: bool,
    /// Whether `edge` and `n` exist.
    pub has_edge: bool,
    /// What the function returns.
    pub result: String,
}

pub struct Writer {
    pub rng: Rng,
    /// The type of most lanes.
    pub ty: Type,
    /// The type of the others.
    pub other: Type,
    pub scope: Scope,
    pub functions: Vec<Function>,
    features: u32,
    names: u32,
}

impl Writer {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let [ty, other] = [(); 2].map(|()| rng.choice(TYPES).unwrap());
        let [ty, other] = [ty, other].map(|name| Type { name, bits: name[1..].parse().unwrap() });
        let features = rng.u32(..) & (rng.u32(..) | rng.u32(..) & rng.u32(..));
        let other = if features >> Feature::MixedTypes as u32 & 1 == 1 { other } else { ty };
        Self { rng, ty, other, scope: Scope::default(), functions: Vec::new(), features, names: 0 }
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    /// True one time in `count`, if the program has the feature.
    pub fn uses(&mut self, feature: Feature, count: u32) -> bool {
        self.features >> feature as u32 & 1 == 1 && self.one_in(count)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *self.rng.choice(choices).unwrap()
    }

    pub fn some_type(&mut self) -> Type {
        self.pick(&[self.ty, self.ty, self.other])
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// Puts a new variable in scope.
    pub fn variable(&mut self, ty: Type) -> String {
        let name = self.name("t");
        self.scope.values.push((name.clone(), ty));
        self.scope.variables.push((name.clone(), ty));
        name
    }

    pub fn array(&mut self) -> Array {
        self.rng.choice(&self.scope.arrays).unwrap().clone()
    }

    /// The array, or one of its rows.
    pub fn row(&mut self, array: &Array) -> String {
        let rows: &[&str] = if self.scope.in_rounds {
            &["r % 3", "(r + 1) % 3", "0"]
        } else {
            &["0", "1", "2", "0", "1", "k % 3"]
        };
        if array.rows { format!("{}[{}]", array.name, self.pick(rows)) } else { array.name.clone() }
    }

    /// Now and then, a function of two values of this type.
    pub fn scalar_function(&mut self, ty: Type) -> Option<String> {
        let name = self.functions.iter().find(|function| function.shape == Shape::Scalars)?.name.clone();
        (ty == self.ty && self.one_in(4)).then_some(name)
    }
}
