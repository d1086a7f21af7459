//! What the macros expand to.
//!
//! Each mark is a comment in an `asm!` block: of all that stable Rust can attach to a function, only that
//! reaches the IR from generics and methods too. It holds no instruction, so without llspec it does nothing.

/// Marks name this symbol, so that the linker finds their modules without parsing any.
pub static LLSPEC_MARKED_MODULE: u8 = 0;

/// The types that an index may have.
#[diagnostic::on_unimplemented(message = "an index must be an integer of up to 64 bits, not `{Self}`")]
pub trait Index {
    /// Compiles only for those types.
    const CHECK: () = ();
}

macro_rules! integers {
    ($($integer:ty)*) => {$(impl Index for $integer {})*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

/// `/* llspec.TEXT */`, with the operands and options given.
#[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64", not(miri)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __comment {
    ($text:expr $(, inout $plain:expr => $answer:ident)? $(, in $input:expr)? $(, sym $symbol:path)?; $($option:ident)*) => {
        // SAFETY: the template holds no instruction.
        unsafe {
            ::core::arch::asm!(
                ::core::concat!("/* llspec.", $text, " */"),
                $(inout(reg) $plain => $answer,)?
                $(in(reg) $input,)?
                $(sym $symbol,)?
                options(nostack, preserves_flags $(, $option)*),
            )
        }
    };
}

/// llspec has no variants for this target.
#[cfg(not(all(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    target_pointer_width = "64",
    not(miri)
)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __comment {
    ($text:expr $(, inout $plain:expr => $answer:ident)? $(, in $input:expr)? $(, sym $symbol:path)?; $($option:ident)*) => {{
        $($answer = $plain;)?
        $(let _ = $input;)?
    }};
}

/// Marks the function that it is in, or the parameter that it yields.
#[doc(hidden)]
#[macro_export]
macro_rules! __mark {
    ($mark:literal) => {
        $crate::__comment!(::core::concat!($mark, " {}"), sym $crate::__private::LLSPEC_MARKED_MODULE; nomem)
    };
    ($mark:literal, $index:expr) => {{
        let index: u64;
        // A local whose address escapes keeps rustc from turning recursion on the index into a loop.
        let local = ::core::mem::MaybeUninit::<u8>::uninit();
        $crate::__comment!(::core::concat!($mark, " {} {}"), inout $index as u64 => index, in &raw const local as usize; nomem);
        index
    }};
}

/// Yields the plain answer, unless llspec gives its own.
#[doc(hidden)]
#[macro_export]
macro_rules! __ask {
    ($question:literal -> $type:ty, $plain:expr) => {{
        let answer: $type;
        $crate::__comment!(::core::concat!($question, " {}"), inout $plain as $type => answer; pure nomem);
        answer
    }};
    ($question:literal -> $type:ty, $plain:expr, $about:expr) => {{
        let answer: $type;
        $crate::__comment!(::core::concat!($question, " {} {}"), inout $plain as $type => answer, in $about; pure readonly);
        answer
    }};
}
