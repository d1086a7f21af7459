//! `cargo llspec`, which makes llspec the linker.
