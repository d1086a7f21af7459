//! The parameters that are marked as indexes.

use serde::Serialize;

/// A parameter that clones fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Index {
    /// Its position among the parameters in the IR.
    pub position: usize,
    /// What it stands for.
    pub kind: IndexKind,
}

/// What an index stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum IndexKind {
    /// The lane count.
    Lanes,
    /// An integer whose values the user lists under this name.
    Named(String),
    /// A function pointer.
    Callback,
}
