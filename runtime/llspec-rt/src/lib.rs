//! The attributes that mark Rust functions for llspec.
//!
//! Under `cargo llspec build`, a marked function and what it calls are compiled once for each kind of CPU,
//! and the program runs the best variant that its CPU supports. Under plain `cargo build` the same code
//! compiles and gives the same results, so a library can carry marks that only some of its users act on.
//!
//! ```
//! #![forbid(unsafe_code)]
//!
//! #[llspec_rt::multiversion]
//! fn bits(words: &[u64]) -> u32 {
//!     words.iter().map(|word| word.count_ones()).sum()
//! }
//!
//! assert_eq!(bits(&[7, 1 << 40]), 4);
//! println!("ran {}", llspec_rt::variant());
//! ```
#![no_std]

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod query;

pub use query::{SelectError, select, variant, variant_lanes, variant_name, vector_bits};

/// Clones a function for each variant, together with everything that it calls: closures, iterator adapters,
/// other crates' functions and `dyn` methods.
///
/// It works on free functions, methods and generics. It takes the indexes and options of
/// [`macro@specialize`].
///
/// ```
/// struct Signal<T>(Vec<T>);
///
/// impl<T: Copy + Ord> Signal<T> {
///     #[llspec_rt::multiversion]
///     fn peak(&self, floor: T) -> T {
///         self.0.iter().copied().fold(floor, T::max)
///     }
/// }
///
/// assert_eq!(Signal(vec![3, 9, 4]).peak(0), 9);
/// ```
pub use llspec_rt_macros::multiversion;

/// Clones a function for each variant. Calls to it stay calls, and the walk stops at unmarked callees.
///
/// `#[index]` on an integer parameter makes it the lane count, which each variant fixes. The function `f`
/// then gets a sibling `f_dispatch` without that parameter, which runs the best variant. Without llspec,
/// `f_dispatch` passes 1.
///
/// ```
/// #[llspec_rt::specialize]
/// fn add(#[index] lanes: usize, sums: &mut [u32], terms: &[u32]) {
///     for (sums, terms) in sums.chunks_mut(lanes).zip(terms.chunks(lanes)) {
///         sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
///     }
/// }
///
/// let mut sums = [1, 2, 3];
/// add_dispatch(&mut sums, &[10, 20, 30]);
/// assert_eq!(sums, [11, 22, 33]);
/// ```
///
/// `#[index(rounds)]` is an index whose values are listed under that name in llspec.toml.
///
/// Two options are about `f_dispatch`. A function in an `impl` whose signature has neither `self` nor `Self`
/// needs `associated`. One in a trait's `impl`, where no sibling may stand, needs `no_dispatch`.
///
/// ```
/// struct Table;
///
/// impl Table {
///     #[llspec_rt::specialize(associated)]
///     fn padded(#[index] lanes: usize, length: usize) -> usize {
///         length.next_multiple_of(lanes)
///     }
/// }
///
/// assert!(Table::padded_dispatch(30) >= 30);
/// ```
pub use llspec_rt_macros::specialize;

/// Walks through a function, then inlines it. Without `cargo llspec` it is `#[inline(always)]`.
///
/// ```
/// #[llspec_rt::inline]
/// fn rotate(#[index] lanes: usize, words: &mut [u32], bits: u32) {
///     for word in &mut words[..lanes] {
///         *word = word.rotate_left(bits);
///     }
/// }
///
/// let mut words = [1, 2, 3];
/// rotate(2, &mut words, 4);
/// assert_eq!(words, [16, 32, 3]);
/// ```
#[doc(inline)]
pub use inline_mark::inline;

mod inline_mark {
    // A mark that reaches the IR forbids inlining, which a plain build could not afford.
    #[cfg(llspec)]
    pub use llspec_rt_macros::inline;
    #[cfg(not(llspec))]
    pub use llspec_rt_macros::inline_now as inline;
}

/// Runs a function at build time wherever its arguments are constant, and puts the result in the call's
/// place. It may touch no mutable static and do no I/O.
///
/// ```
/// #[llspec_rt::eval]
/// fn fibonacci(n: u32) -> u64 {
///     (0..n).fold((0, 1), |(a, b), _| (b, a + b)).0
/// }
///
/// assert_eq!(fibonacci(80), 23_416_728_348_467_685);
/// ```
pub use llspec_rt_macros::eval;

/// Marks a parameter as an index: see [`macro@specialize`]. `#[index]` alone needs no import.
pub use llspec_rt_macros::index;
