//! Decides every instance before any IR changes.

mod data;

pub use data::*;
