//! What comes of following a plan.

use crate::diagnostic::{Diagnostic, Location};
use crate::options::Stage;
use crate::plan::Plan;
use serde::{Deserialize, Serialize};

/// The result of a specialization. Nothing has been written to disk.
#[derive(Clone, Debug)]
pub struct Output {
    /// What was decided.
    pub plan: Plan,
    /// What was built: the variants in order, then the baseline code.
    pub parts: Vec<Part>,
    /// The files that the options ask for.
    pub files: Vec<File>,
    /// What the user should know.
    pub warnings: Vec<Diagnostic>,
}

/// A file in memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    /// Its name.
    pub name: String,
    /// Its contents.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// A variant, or the baseline code and dispatchers, in each form that the options need.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// The variant's name, or `base`.
    pub name: String,
    /// What became of each lane loop.
    pub loops: Vec<LaneLoop>,
    /// The IR after each stage of [`crate::Options::print_after`].
    pub stages: Vec<(Stage, String)>,
    /// The optimized IR, as text.
    pub ir: Option<String>,
    /// The optimized IR, as bitcode.
    pub bitcode: Option<Vec<u8>>,
    /// The assembly.
    pub assembly: Option<String>,
    /// The object.
    pub object: Option<Vec<u8>>,
}

/// A loop whose trip count comes from the lane index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LaneLoop {
    /// The instance that holds it after inlining, by its symbol.
    pub instance: String,
    /// Its source line.
    pub location: Option<Location>,
    /// Its trip count.
    pub width: u32,
    /// Why it stayed scalar, if it did.
    pub scalar: Option<String>,
}
