//! Prints `NAME RESULT in VARIANT` for each kind of marked code.

mod walk;
#[cfg(target_arch = "x86_64")]
mod x86;

use helper::{Answer, Measure};
use llspec_rt::{variant_lanes, variant_name};
use std::hint::black_box;

fn show(name: &str, (result, variant): Answer) {
    println!("{name} {result} in {variant}");
}

struct Zeros;

impl Measure for Zeros {
    fn of(&self, words: &[u64]) -> Answer {
        (words.iter().map(|word| word.leading_zeros()).sum(), variant_name())
    }
}

#[llspec_rt::specialize]
fn lanes(#[llspec_rt::index] lanes: u8) -> u8 {
    lanes
}

#[llspec_rt::eval]
fn triangle(n: u32) -> u32 {
    let mut terms = Vec::new();
    (1..=n as usize).for_each(|term| terms.push(term));
    terms.into_iter().fold(0, |sum: u32, term| sum.wrapping_add(term as u32) ^ (sum >> 20))
}

fn main() {
    if let Some(name) = std::env::args().nth(1) {
        println!("selected {:?}", llspec_rt::select(&name));
    }
    let words: &[u64] = &black_box(Vec::from_iter((1..300u64).map(|n| n.pow(7))));
    show("closure", walk::closure(words, 0x0f0f));
    show("recursion", walk::recursion(words));
    show("dependency", walk::dependency(words));
    show("marked dependency", helper::marked(words));
    show("own dyn", walk::dynamic(black_box(&Zeros), words));
    show("dependency's dyn", walk::dynamic(&*helper::masked(0xff00), words));
    walk::crowd().iter().for_each(|measure| show("crowd", walk::among_many(black_box(*measure), words, 3)));
    show("pointer", walk::pointer(black_box(helper::bits), words));
    show("method", walk::Series(words).largest::<3>(0));
    show("lanes", walk::Series(words).mixed_dispatch((5, 6)));
    show("associated", walk::Series::<u8>::total_dispatch(words.iter().map(|&word| word as u8)));
    #[cfg(target_arch = "x86_64")]
    x86::run();

    let (first, second, third) = (helper::count(words), walk::count(words), helper::count(words));
    println!("state {first:?} {second:?} {third:?} {}", std::ptr::eq(first.2, second.2));
    println!("address {}", std::ptr::eq(walk::first_name(), black_box(&walk::NAMES)[0]));
    std::panic::set_hook(Box::new(|_| ()));
    let guard = std::rc::Rc::new(());
    let panicked =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| walk::pick(guard.clone(), words, 400)));
    println!("panic {:?} {}", panicked.unwrap_err().downcast::<String>(), std::rc::Rc::strong_count(&guard));
    println!("eval {}", triangle(100_000));
    assert_eq!((lanes(black_box(3)), variant_lanes()), (3, 1));
    eprintln!("{} lanes", lanes_dispatch());
    println!("variant in {}", llspec_rt::variant());
}
