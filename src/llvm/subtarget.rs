//! LLVM's tables of CPUs and features.
