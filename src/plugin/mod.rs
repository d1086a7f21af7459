//! Plugins and compile-time evaluation.
