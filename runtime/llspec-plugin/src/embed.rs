//! Embeddings, which carry values between terms and Rust's types.

use crate::{Result, Stop, Term};
use std::fmt::Display;

/// A type that a step can take.
pub trait FromTerm: Sized {
    /// Declines a term that is not constant, and reports one of another type as a mismatch.
    fn from_term(term: Term) -> Result<Self>;
}

/// A type that a step can return, or pass to a function of the module.
pub trait IntoTerm {
    /// The term for this value.
    fn into_term(self) -> Term;
}

/// A number, or an array of them: a type that can be read from memory.
pub trait Plain: Sized {
    /// The IR type of each number in it.
    const SCALAR: &'static str;
    /// Reads it from exactly `size_of::<Self>()` bytes.
    fn from_bytes(bytes: &[u8]) -> Self;
}

/// What a step's function returns: a value, an `Option` whose `None` declines, or a `Result` whose `Err` fails.
pub trait Outcome {
    /// The step's result.
    fn into_result(self) -> Result<Term>;
}

impl<T: IntoTerm> Outcome for T {
    fn into_result(self) -> Result<Term> {
        Ok(self.into_term())
    }
}

impl<T: IntoTerm> Outcome for Option<T> {
    fn into_result(self) -> Result<Term> {
        self.map(T::into_term).ok_or(Stop::Decline)
    }
}

impl<T: Outcome, E: Display> Outcome for std::result::Result<T, E> {
    fn into_result(self) -> Result<Term> {
        self.map_err(|error| Stop::Fail(error.to_string()))?.into_result()
    }
}

impl<T: IntoTerm> Outcome for Result<T> {
    fn into_result(self) -> Result<Term> {
        self.map(T::into_term)
    }
}

/// The bytes of a term whose type `fits`.
fn bytes(term: Term, fits: bool, expected: impl FnOnce() -> String) -> Result<&'static [u8]> {
    if !fits || term.is_function() {
        return Err(Stop::Mismatch(term, expected()));
    }
    term.bytes().ok_or(Stop::Decline)
}

/// The bytes of an array or vector of `scalar`, or those behind a pointer.
fn sequence(term: Term, scalar: &str) -> Result<&'static [u8]> {
    let element = term.ty().trim_end_matches([']', '>']).rsplit_once(" x ");
    let fits = term.ty() == "ptr" || element.is_some_and(|(_, element)| element == scalar);
    bytes(term, fits, || format!("an array or vector of `{scalar}`, or a pointer to one"))
}

macro_rules! numbers {
    ($($rust:ty => $ir:literal),*) => {$(
        impl Plain for $rust {
            const SCALAR: &'static str = $ir;
            fn from_bytes(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("the size of the type"))
            }
        }

        impl FromTerm for $rust {
            fn from_term(term: Term) -> Result<Self> {
                bytes(term, term.ty() == $ir, || concat!("`", $ir, "`").into()).map(Self::from_bytes)
            }
        }

        impl IntoTerm for $rust {
            fn into_term(self) -> Term {
                Term::scalar($ir, &self.to_le_bytes())
            }
        }
    )*};
}

numbers!(u8 => "i8", u16 => "i16", u32 => "i32", u64 => "i64", u128 => "i128", usize => "i64");
numbers!(i8 => "i8", i16 => "i16", i32 => "i32", i64 => "i64", i128 => "i128", isize => "i64");
numbers!(f32 => "float", f64 => "double");

impl Plain for bool {
    const SCALAR: &'static str = "i8";
    fn from_bytes(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }
}

impl FromTerm for bool {
    fn from_term(term: Term) -> Result<Self> {
        bytes(term, matches!(term.ty(), "i1" | "i8"), || "`i1`".into()).map(Self::from_bytes)
    }
}

impl IntoTerm for bool {
    fn into_term(self) -> Term {
        Term::scalar("i1", &[self.into()])
    }
}

/// The identity embedding, which a type parameter gets.
impl FromTerm for Term {
    fn from_term(term: Term) -> Result<Self> {
        Ok(term)
    }
}

impl IntoTerm for Term {
    fn into_term(self) -> Term {
        self
    }
}

impl FromTerm for () {
    fn from_term(_: Term) -> Result<Self> {
        Ok(())
    }
}

impl IntoTerm for () {
    fn into_term(self) -> Term {
        Term::VOID
    }
}

impl<T: Plain, const N: usize> Plain for [T; N] {
    const SCALAR: &'static str = T::SCALAR;
    fn from_bytes(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::from_bytes(&bytes[index * size_of::<T>()..][..size_of::<T>()]))
    }
}

impl<T: Plain, const N: usize> FromTerm for [T; N] {
    fn from_term(term: Term) -> Result<Self> {
        let size = size_of::<Self>();
        // C passes a small struct or vector as a number of the same size.
        let packed = term
            .bytes()
            .filter(|bytes| term.ty() != "ptr" && !term.ty().starts_with('<') && bytes.len() == size);
        let bytes = packed.map_or_else(|| sequence(term, T::SCALAR), Ok)?;
        if bytes.len() == size || bytes.len() > size && term.ty() == "ptr" {
            return Ok(Self::from_bytes(&bytes[..size]));
        }
        Err(Stop::Mismatch(term, format!("{size} bytes of `{}`, not {}", T::SCALAR, bytes.len())))
    }
}

impl<T: Plain> FromTerm for Vec<T> {
    fn from_term(term: Term) -> Result<Self> {
        Ok(sequence(term, T::SCALAR)?.chunks_exact(size_of::<T>()).map(T::from_bytes).collect())
    }
}

impl FromTerm for Vec<Term> {
    fn from_term(term: Term) -> Result<Self> {
        let elements: Self = (0..).map_while(|index| term.element(index)).collect();
        match (elements.is_empty(), term.bytes()) {
            (true, None) => Err(Stop::Decline),
            (true, Some([_, ..])) => {
                Err(Stop::Mismatch(term, "an array or vector, or a pointer to an array".into()))
            }
            _ => Ok(elements),
        }
    }
}

impl<T: IntoTerm> IntoTerm for Vec<T> {
    fn into_term(self) -> Term {
        Term::array(&self.into_iter().map(T::into_term).collect::<Vec<_>>())
    }
}

impl<T: IntoTerm, const N: usize> IntoTerm for [T; N] {
    fn into_term(self) -> Term {
        Term::array(&self.map(T::into_term))
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &[T] {
    fn into_term(self) -> Term {
        self.to_vec().into_term()
    }
}

impl FromTerm for String {
    fn from_term(term: Term) -> Result<Self> {
        let expected = || "a pointer to UTF-8 text".to_string();
        let text =
            bytes(term, term.ty() == "ptr", expected)?.split(|&byte| byte == 0).next().unwrap_or_default();
        Self::from_utf8(text.into()).map_err(|_| Stop::Mismatch(term, expected()))
    }
}

impl IntoTerm for &str {
    fn into_term(self) -> Term {
        self.bytes().chain([0]).collect::<Vec<_>>().into_term()
    }
}

impl IntoTerm for String {
    fn into_term(self) -> Term {
        self.as_str().into_term()
    }
}

/// Declines a pointer that is not a known function, and reports anything else as a mismatch.
#[doc(hidden)]
pub fn expect_function(term: Term) -> Result<()> {
    match term.bytes() {
        _ if term.is_function() => Ok(()),
        None if term.ty() == "ptr" => Err(Stop::Decline),
        _ => Err(Stop::Mismatch(term, "a function".into())),
    }
}
