//! Questions about variants. llspec turns each `call` comment into a call to the symbol that it names.

use crate::{__ask, __comment, __mark};
use core::ffi::{CStr, c_char};
use core::fmt;

const GENERIC: &CStr = c"generic";

/// The name of the variant that marked functions run, or `"generic"` without llspec.
///
/// ```
/// println!("running {}", llspec_rt::variant());
/// ```
#[inline]
pub fn variant() -> &'static str {
    // Being generic, it exists only in programs that ask.
    #[inline(never)]
    fn ask<const USED: bool>() -> *const c_char {
        __mark!("runtime");
        let name;
        __comment!("call llspec.variant {}", inout GENERIC.as_ptr() => name;);
        name
    }
    // SAFETY: either answer is a static name.
    unsafe { text(ask::<true>()) }
}

/// Makes marked functions run the variant of this name from now on, in all threads.
///
/// # Errors
/// There is no such variant, or the CPU lacks its features. Without llspec, the one variant is `"generic"`.
///
/// ```
/// assert_eq!(llspec_rt::select(llspec_rt::variant()), Ok(()));
/// assert!(llspec_rt::select("abacus").is_err());
/// ```
#[inline]
pub fn select(name: &str) -> Result<(), SelectError> {
    #[inline(never)]
    fn ask<const USED: bool>(name: *const u8, plain: usize) -> usize {
        __mark!("runtime");
        let failure;
        __comment!("call llspec.select {} {}", inout plain => failure, in name;);
        failure
    }
    // A variant's name is part of a file's, so it is shorter than this.
    let mut terminated = [0; 256];
    if name.len() >= terminated.len() || name.contains('\0') {
        return Err(SelectError);
    }
    terminated[..name.len()].copy_from_slice(name.as_bytes());
    match ask::<true>(terminated.as_ptr(), (name.as_bytes() != GENERIC.to_bytes()).into()) {
        0 => Ok(()),
        _ => Err(SelectError),
    }
}

/// [`select`] was given a name that is unknown, or that of a variant which the CPU cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SelectError;

impl fmt::Display for SelectError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("no variant of that name runs on this CPU")
    }
}

impl core::error::Error for SelectError {}

/// The name of the variant that the calling code is compiled for, or `"generic"` outside any.
///
/// ```
/// assert_eq!(llspec_rt::variant_name(), "generic");
/// ```
#[inline(always)]
#[allow(clippy::pointers_in_nomem_asm_block, reason = "the pointer is only passed through")]
pub fn variant_name() -> &'static str {
    let name = __ask!("call llspec_variant_name" -> *const c_char, GENERIC.as_ptr());
    // SAFETY: either answer is a static name.
    unsafe { text(name) }
}

/// The lane count of the variant that the calling code is compiled for, or 1 outside any.
#[inline(always)]
pub fn variant_lanes() -> usize {
    __ask!("call llspec_variant_lanes" -> usize, 1)
}

/// The vector width of the variant that the calling code is compiled for, or 128 outside any.
#[inline(always)]
pub fn vector_bits() -> usize {
    __ask!("call llspec_vector_bits" -> usize, 128)
}

/// Whether the calling code is compiled for a variant with this feature, by LLVM's name for it. It is a
/// constant in each variant, and false outside any.
///
/// ```
/// #[llspec_rt::multiversion]
/// fn block_size() -> usize {
///     if llspec_rt::has_feature!("avx2") { 64 } else { 32 }
/// }
///
/// assert_eq!(block_size() % 32, 0);
/// ```
#[macro_export]
macro_rules! has_feature {
    ($name:literal) => {
        $crate::__ask!("call llspec_has_feature" -> usize, 0, const { ::core::concat!($name, "\0").as_ptr() }) != 0
    };
}

/// # Safety
/// `name` is ASCII, ends with a NUL, and is static.
#[inline(always)]
unsafe fn text(name: *const c_char) -> &'static str {
    // SAFETY: the caller's promise.
    unsafe { str::from_utf8_unchecked(CStr::from_ptr(name).to_bytes()) }
}
