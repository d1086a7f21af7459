//! The attributes that mark Rust functions for llspec.
#![no_std]
