//! What evaluated code may use from outside: the functions and intrinsics that have no effect of their own.

use crate::llvm::Value;
use crate::symbol::readable;

/// C's functions that give the same result everywhere.
const EXACT: &str = "memcmp bcmp memchr strlen strnlen strcmp strncmp strchr strrchr strstr strspn strcspn \
    strcpy strncpy __strcpy_chk __strncpy_chk abs llabs";
/// Those in `math.h` that do, for `double` and with an `f` for `float`.
const EXACT_MATH: &str = "sqrt fabs floor ceil trunc round rint nearbyint fmod remainder fma copysign ldexp \
    scalbn frexp modf nextafter llround llrint";
/// Those whose result is up to the C library.
const INEXACT: &str = "qsort bsearch labs";
const INEXACT_MATH: &str = "sin cos tan sincos asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 \
    exp10 expm1 log log2 log10 log1p logb ilogb pow powi cbrt hypot erf erfc tgamma fmin fmax fdim lround lrint";

/// Intrinsics that touch memory in a way that is checked, or does not matter.
const HARMLESS: &str = "memcpy memmove memset assume stacksave stackrestore prefetch sideeffect invariant \
    experimental.noalias var.annotation ptr.annotation annotation fake.use load.relative";
/// Intrinsics that touch none, yet tell of the machine that runs them.
const REVEALING: &str = "x86 aarch64 returnaddress addressofreturnaddress frameaddress sponentry localaddress \
    thread.pointer vscale ptrmask";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

/// Why a function with no body cannot be called. Code is `native` if it is for this machine's system.
pub fn objection_to_function(name: &str, native: bool) -> Option<&'static str> {
    let math = |list, suffixes: &[char]| {
        lists(list, name) || name.strip_suffix(suffixes).is_some_and(|name| lists(list, name))
    };
    if lists(EXACT, name) || math(EXACT_MATH, &['f']) {
        None
    } else if lists(INEXACT, name) || math(INEXACT_MATH, &['f', 'l']) || math(EXACT_MATH, &['l']) {
        (!native).then_some("whose result in the target's C library may differ from this machine's")
    } else {
        Some("which may do I/O or keep state, since the input does not fix its body")
    }
}

/// Why a call to an intrinsic cannot run.
pub fn objection_to_intrinsic(call: Value, native: bool) -> Option<&'static str> {
    let name = call.intrinsic()?;
    let among = |list: &str| {
        list.split(' ').any(|word| {
            name["llvm.".len()..]
                .strip_prefix(word)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    };
    match () {
        _ if among(INEXACT_MATH) => objection_to_function("sin", native),
        _ if among("va_start va_end va_copy") => (!native).then_some("which works differently on the target"),
        _ if among("trap ubsantrap debugtrap") => Some("which ends the program"),
        _ if among(REVEALING) || call.touches_memory() && !among(HARMLESS) => {
            Some("which depends on the machine that runs it")
        }
        _ => None,
    }
}

/// Whether this is a part of Rust's global allocator, which keeps state however it is defined.
pub fn is_rust_allocator(symbol: &str) -> bool {
    symbol.contains("__rust_") && stand_in(symbol).is_some()
}

/// The name of the function in the prelude that takes the place of this one.
pub fn stand_in(symbol: &str) -> Option<String> {
    let name = readable(symbol);
    let name = match name.trim_start_matches("__rustc::") {
        "operator new(unsigned long)" | "operator new[](unsigned long)" => "malloc",
        "operator delete(void*)" | "operator delete[](void*)" => "free",
        "operator delete(void*, unsigned long)" | "operator delete[](void*, unsigned long)" => "free_sized",
        "memcpy" => "memmove",
        "__memcpy_chk" | "__memmove_chk" => "__memmove_chk",
        "__memset_chk" => "__memset_chk",
        "__rust_alloc_zeroed" => "__rust_alloc",
        name @ ("malloc" | "calloc" | "realloc" | "aligned_alloc" | "free" | "free_sized" | "memmove"
        | "memset") => name,
        name @ ("__rust_alloc"
        | "__rust_realloc"
        | "__rust_dealloc"
        | "__rust_no_alloc_shim_is_unstable_v2") => name,
        _ => return None,
    };
    Some(format!("llspec.for.{name}"))
}
