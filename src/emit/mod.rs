//! The files that llspec writes.
