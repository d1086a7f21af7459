//! The second dispatcher must not call the first function.

struct Kernel;

#[llspec_rt::specialize]
fn namesake(#[index] _lanes: usize) {}

impl Kernel {
    // add_associated_to_the_mark_of_namesake
    #[llspec_rt::specialize]
    fn namesake(#[index] _lanes: usize) {}
}

fn main() {}
