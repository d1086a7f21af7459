//! What a tactic sees and builds.

use crate::{IntoTerm, Term, host};

/// The variant that the call is in. Generic code is the variant `generic`, with one lane and no features.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// Its name, such as `x8`.
    pub name: &'static str,
    /// Its lane count.
    pub lanes: u32,
    /// Its preferred vector width.
    pub vector_bits: u32,
    pub(crate) features: &'static str,
    pub(crate) result_type: &'static str,
}

impl Variant {
    /// LLVM's name for each feature that it may use, implied ones too.
    pub fn features(&self) -> impl Iterator<Item = &'static str> {
        self.features.split_terminator(',')
    }

    /// Whether it may use a feature, such as `avx2`.
    pub fn has_feature(&self, feature: &str) -> bool {
        self.features().any(|name| name == feature)
    }
}

/// Builds the IR that takes the place of a call. llspec verifies it, and discards it if the tactic declines.
pub struct Builder {
    variant: Variant,
}

impl Builder {
    pub(crate) fn new(variant: Variant) -> Self {
        Self { variant }
    }

    /// The variant that the call is in.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The IR type that the call returns.
    pub fn result_type(&self) -> &'static str {
        self.variant.result_type
    }

    /// Any instruction that has a result, in LLVM's syntax: `b.value("i32", format!("add i32 {x}, 1"))`.
    pub fn value(&mut self, ty: &str, instruction: impl AsRef<str>) -> Term {
        let term = self.variable(ty);
        self.line(format!("{term} = {}", instruction.as_ref()));
        term
    }

    /// A term for a later [`line`](Self::line) to define, as a `phi` needs.
    pub fn variable(&mut self, ty: &str) -> Term {
        host::variable(ty)
    }

    /// Any line of a function's body, such as a label or a branch.
    pub fn line(&mut self, line: impl AsRef<str>) {
        host::emit(line.as_ref());
    }

    /// The address of element `index` of an array of `ty`.
    pub fn offset(&mut self, ty: &str, pointer: Term, index: impl IntoTerm) -> Term {
        self.value("ptr", format!("getelementptr {ty}, ptr {pointer}, {}", typed(index.into_term())))
    }

    /// Loads a value, at any alignment.
    pub fn load(&mut self, ty: &str, pointer: Term) -> Term {
        self.value(ty, format!("load {ty}, ptr {pointer}, align 1"))
    }

    /// Stores a value, at any alignment.
    pub fn store(&mut self, pointer: Term, value: impl IntoTerm) {
        self.line(format!("store {}, ptr {pointer}, align 1", typed(value.into_term())));
    }

    /// An operator such as `add`, `xor` or `fmul`.
    pub fn binary(&mut self, operator: &str, left: Term, right: impl IntoTerm) -> Term {
        self.value(left.ty(), format!("{operator} {}, {}", typed(left), right.into_term()))
    }

    /// Calls an intrinsic, named without its types: `b.intrinsic(x.ty(), "smin", &[x, y])`.
    pub fn intrinsic(&mut self, ty: &str, name: &str, arguments: &[Term]) -> Term {
        let arguments: Vec<_> = arguments.iter().copied().map(typed).collect();
        self.value(ty, format!("call {ty} @llvm.{name}({})", arguments.join(", ")))
    }

    /// Picks lanes from two vectors of one type. Those of the second are numbered after those of the first.
    pub fn shuffle(&mut self, first: Term, second: Term, lanes: impl IntoIterator<Item = u32>) -> Term {
        let lanes: Vec<_> = lanes.into_iter().map(|lane| format!("i32 {lane}")).collect();
        let (_, element) = first.ty().split_once(" x ").expect("only vectors can be shuffled");
        let mask = format!("<{} x i32> <{}>", lanes.len(), lanes.join(", "));
        let instruction = format!("shufflevector {}, {}, {mask}", typed(first), typed(second));
        self.value(&format!("<{} x {element}", lanes.len()), instruction)
    }
}

fn typed(term: Term) -> String {
    format!("{} {term}", term.ty())
}
