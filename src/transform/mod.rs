//! The changes that llspec makes to IR, one pass a file.

mod anchor;
pub mod bridge;
mod call;
pub mod dispatcher;
pub mod export;
pub mod features;
mod imports;
mod indirect;
pub mod inline;
pub mod instantiate;
mod labels;
pub mod merge;
pub mod prepare;
pub mod rounding;
pub mod share;
mod signature;
pub mod supports;
