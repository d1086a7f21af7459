//! Symbol names as people read them.

/// The demangled form of a C++ or Rust symbol, and any other symbol as it is.
pub fn readable(symbol: &str) -> String {
    // A leading \x01 tells LLVM to add no platform prefix.
    let symbol = symbol.trim_start_matches('\u{1}');
    if let Ok(name) = rustc_demangle::try_demangle(symbol) {
        return format!("{name:#}");
    }
    let cxx = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok());
    cxx.flatten().unwrap_or_else(|| symbol.into())
}
