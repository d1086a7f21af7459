//! Each comment is part of the error that the item below it must give.

// belongs on a function that has a body
#[llspec_rt::multiversion]
struct Kernel;

// cannot mark a `const fn`
#[llspec_rt::specialize]
const fn constant() {}

// cannot mark an `async fn`
#[llspec_rt::multiversion]
async fn later() {}

// takes one mark
#[llspec_rt::specialize]
#[llspec_rt::inline]
fn twice() {}

// variants are set in llspec.toml
#[llspec_rt::multiversion(targets = "simd")]
fn options() {}

// `inline` takes no options
#[llspec_rt::inline(always)]
fn always() {}

// this index is already on another parameter
#[llspec_rt::specialize]
fn two(#[index] _a: usize, #[index] _b: usize) {}

// an index needs a plain name
#[llspec_rt::specialize]
fn pattern(#[index] (_a, _b): (usize, usize)) {}

// `index` belongs on a parameter
#[llspec_rt::index]
fn misplaced() {}

// needs no index
#[llspec_rt::eval]
fn evaluated(#[index] _lanes: usize) {}

// an index must be an integer of up to 64 bits, not `f32`
#[llspec_rt::specialize]
fn float(#[index] _lanes: f32) {}

impl Kernel {
    // `self` cannot be an index
    #[llspec_rt::specialize]
    fn receiver(#[index] self) {}
}

fn main() {}
