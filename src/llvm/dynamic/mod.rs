//! Running code during specialization: plugins, JIT images, and the child process that contains them.

// The plugin crate's own file, so that the two sides cannot disagree.
#[path = "../../plugin/sdk/crate/abi.rs"]
pub mod abi;
pub mod child;
mod image;
mod ir;
pub mod library;

pub use image::Image;
