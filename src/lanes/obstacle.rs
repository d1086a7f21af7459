//! Why a lane loop stays scalar.

/// The reason, and then after a semicolon the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error(
        "it calls `{0}`; make that an inline function with no side effects, or move the call out of the loop"
    )]
    Call(String),
    #[error("it has {0}; move that out of the loop")]
    Unsupported(&'static str),
    #[error("each lane needs a value from the lane before it; keep a value for each lane, in an array")]
    Carried,
    #[error(
        "it adds floats one lane after another, and another order would round differently; keep a sum for each lane"
    )]
    OrderedSum,
    #[error(
        "a lane uses memory that another lane stores to; store to a second array, and copy that back in a second loop"
    )]
    Dependence,
    #[error(
        "its stores may overlap its other accesses; declare the pointers `restrict`, or copy to a local array"
    )]
    Overlap,
    #[error(
        "it may leave early, and later lanes may not be readable; test every lane, and leave after the loop"
    )]
    EarlyExit,
    #[error("its control flow is too tangled; use only `if`, `switch` and nested loops")]
    Shape,
}

pub type Attempt<T> = Result<T, Obstacle>;
