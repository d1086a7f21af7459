//! The examples, their twins and their peers, loaded from what the Makefile built.

pub mod contenders;
pub mod kernels;
mod peers;
