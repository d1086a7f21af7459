//! The plan: every decision, as plain data.

use crate::diagnostic::Location;
pub use crate::marks::{Index, IndexKind};
use crate::options::Mark;
use crate::target::{Target, Variant};
use indexmap::IndexMap;
use serde::Serialize;

/// What llspec makes of an input.
#[derive(Clone, Debug, Serialize)]
pub struct Plan {
    /// The stem of the output files.
    pub name: String,
    /// The target triple.
    pub triple: String,
    /// What the input was compiled for.
    pub baseline: Target,
    /// Every function that the walk met, by its symbol.
    pub functions: IndexMap<String, Function>,
    /// The functions that run the best variant.
    pub entries: Vec<Entry>,
    /// The variants, the most preferred last. The first runs on the baseline.
    pub variants: Vec<VariantPlan>,
}

/// A function of the input.
#[derive(Clone, Debug, Serialize)]
pub struct Function {
    /// Its mark.
    pub mark: Option<Mark>,
    /// Its index parameters.
    pub indexes: Vec<Index>,
    /// Whether other objects can call it.
    pub exported: bool,
    /// Whether the input has its body.
    pub defined: bool,
    /// Whether the linker may choose another body.
    pub replaceable: bool,
    /// Where it is defined.
    pub location: Option<Location>,
    /// The `specialize` functions that it calls, directly or through `inline` ones.
    pub kept_below: Vec<String>,
}

/// The value of an index in one clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum IndexValue {
    /// An integer.
    Integer(i64),
    /// A function, by its symbol.
    Function(String),
}

/// A function that picks a variant at run time.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// The function of the input.
    pub function: String,
    /// `f_dispatch` for a function with a lane index, and otherwise the function's own symbol.
    pub symbol: String,
    /// The instance that it calls in each variant, by position.
    pub instances: Vec<usize>,
    /// The variant that it runs where the CPU allows and none was selected, by position.
    pub prefer: Option<usize>,
}

/// The contents of one variant.
#[derive(Clone, Debug, Serialize)]
pub struct VariantPlan {
    /// The variant.
    #[serde(flatten)]
    pub variant: Variant,
    /// One clone for each function and set of index values.
    pub instances: Vec<Instance>,
}

/// A function with its indexes fixed.
#[derive(Clone, Debug, Serialize)]
pub struct Instance {
    /// The function of the input.
    pub function: String,
    /// A value for each of [`Function::indexes`]. Without one, the clone keeps that parameter.
    pub values: Vec<Option<IndexValue>>,
    /// The clone's symbol.
    pub symbol: String,
    /// What becomes of the clone.
    pub role: Role,
    /// Whether other objects can call the clone.
    pub exported: bool,
    /// The direct calls that remain once the indexes are folded in.
    pub calls: Vec<Call>,
    /// Instances to go on to when the indexes that this one keeps have their values, by position.
    pub refinements: Vec<usize>,
    /// Instances that its indirect calls may reach, by position.
    pub indirect: Vec<usize>,
    /// How each of those calls reaches them.
    #[serde(skip)]
    pub indirect_calls: Vec<IndirectCall>,
}

/// A call through a pointer that may reach an instance.
#[derive(Clone, Debug)]
pub enum IndirectCall {
    /// It reads a twin of its constant table, which lists instances.
    Table {
        /// As [`Call::site`].
        site: usize,
    },
    /// It compares the pointer with a few functions.
    Guess {
        /// As [`Call::site`].
        site: usize,
        /// Their instances, by position.
        targets: Vec<usize>,
    },
}

/// What becomes of a clone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It stays a symbol, and calls to it stay calls.
    Kept,
    /// It is inlined into its callers.
    Inlined,
    /// It is unmarked, and below a `multiversion` mark or passed as an index. The optimizer decides.
    Reached,
    /// This symbol is called in its place.
    Overridden(String),
}

/// A call in an instance.
#[derive(Clone, Debug, Serialize)]
pub struct Call {
    /// Its position among the function's calls, intrinsics aside.
    #[serde(skip)]
    pub site: usize,
    /// The function of the input that it calls.
    pub function: String,
    /// Where it goes in this variant.
    pub callee: Callee,
    /// Its source line.
    pub location: Option<Location>,
}

/// Where a call goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Callee {
    /// To an instance of the same variant, by position.
    Instance(usize),
    /// To the function as it is in the input.
    Left(Why),
}

/// Why a call is left alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    /// The callee has no mark.
    Unmarked,
    /// The input has no body for the callee.
    NoBody,
    /// The linker may replace the callee's body.
    Replaceable,
    /// The lane count is known only at run time.
    RunTimeIndex,
    /// The callee has too many instances already.
    TooManyInstances,
    /// The callee is cold, or would come out the same.
    NoGain,
}
