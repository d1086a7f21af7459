//! `llspec cc`, a drop-in for clang.
