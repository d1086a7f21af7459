//! Says why a file is not IR that llspec can read.

use crate::diagnostic::{Diagnostic, Location};
use crate::output::File;
use object::FileKind;
use std::path::Path;

/// The most that one input may hold. The IR of a whole browser is smaller.
const MAX_BYTES: usize = 1 << 30;
/// The LLVM that llspec is linked with.
const LLVM: u32 = 22;
const MAKE_IR: &str = "make IR with `clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c FILE`";

/// Whether the bytes start as bitcode does, bare or in Apple's wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

/// What rules a file out before it is parsed.
pub fn unfit(name: &str, bytes: &[u8]) -> Option<Diagnostic> {
    let (what, help) = if bytes.len() > MAX_BYTES {
        ("is larger than the limit of 1 GiB", "give llspec only the files that hold marked code")
    } else if is_bitcode(bytes) {
        return None;
    } else if bytes.trim_ascii().is_empty() {
        ("is an empty file", MAKE_IR)
    } else if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        ("is UTF-16 text", "save it as UTF-8")
    } else {
        match FileKind::parse(bytes) {
            Ok(FileKind::Archive) => ("is an archive, not LLVM IR", MAKE_IR),
            Ok(_) => ("is an object file, not LLVM IR", MAKE_IR),
            Err(_) => return None,
        }
    };
    Some(Diagnostic::new(format!("{name} {what}")).help(help))
}

/// Explains the message with which LLVM's parser gave up.
pub fn unreadable(file: &File, message: &str) -> Diagnostic {
    let File { name, bytes } = file;
    let (place, message) = message.split_once("error: ").unwrap_or(("", message));
    let text = if is_bitcode(bytes) { "".into() } else { String::from_utf8_lossy(bytes) };
    if let Some(version) = producer(message).or_else(|| producer(&text)).filter(|&version| version > LLVM) {
        return Diagnostic::new(format!(
            "{name} was made by LLVM {version}, and llspec reads up to LLVM {LLVM}"
        ))
        .help(format!("compile it with clang {LLVM} or older, or with a rustc whose LLVM is that old"));
    }
    if is_bitcode(bytes) {
        return Diagnostic::new(format!("{name} is damaged bitcode: {}", message.trim_end()))
            .help("compile it again");
    }
    if text.contains('\0') {
        return Diagnostic::new(format!("{name} is a binary file, but not LLVM bitcode")).help(MAKE_IR);
    }
    if is_source(name, &text) {
        return Diagnostic::new(format!("{name} is C or C++ source, not LLVM IR")).help(MAKE_IR);
    }
    let line = place.split(':').nth(1).and_then(|line| line.parse().ok());
    // The message goes on to quote the line, which may be megabytes long.
    let quoted = message.trim_end().lines().take_while(|line| line.len() < 400);
    let message = quoted.collect::<Vec<_>>().join("\n");
    Diagnostic::new(format!("{name} is not valid LLVM IR: {message}"))
        .at(line.map(|line| Location { file: name.clone(), line }))
}

/// The fix for an unreadable file, if it has coroutines. LLVM does not upgrade those until they are lowered.
pub fn coroutine_advice(file: &File) -> Option<String> {
    memchr::memmem::find(&file.bytes, b"llvm.coro.end").map(|_| {
        format!(
            "{} has coroutines, so make it with clang {LLVM}, or with an older clang's plain `-O2`",
            file.name
        )
    })
}

/// The major version of the LLVM that a bitcode error, or a module's text, names as its maker.
fn producer(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("Producer: 'LLVM").or_else(|| text.split_once("clang version "))?;
    rest.trim_start().split('.').next()?.parse().ok()
}

fn is_source(name: &str, text: &str) -> bool {
    let extension = Path::new(name).extension().and_then(|extension| extension.to_str());
    matches!(extension, Some("c" | "h" | "cc" | "cpp" | "cxx" | "hpp"))
        || text.lines().any(|line| line.starts_with("#include") || line.starts_with("#define"))
}
