//! All of llspec's unsafe code, behind safe types.
#![allow(unsafe_code)]

pub mod dynamic;
pub mod process;
pub mod subtarget;
