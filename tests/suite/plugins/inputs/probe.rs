//! A step for each embedding, and for each way to go wrong.

use llspec_plugin::{Builder, FromTerm, IntoTerm, Registry, Term, register, step, tactic};

#[step]
fn mix(small: i8, wide: u64, flag: bool, single: f32, double: f64) -> f64 {
    f64::from(small) + wide as f64 + f64::from(flag) + f64::from(single) + double
}

#[step]
fn is_even(n: u32) -> bool {
    n.is_multiple_of(2)
}

#[step]
fn reversed(mut vector: [u32; 4]) -> [u32; 4] {
    vector.reverse();
    vector
}

#[step]
fn ramp(step: u64) -> [u64; 5] {
    std::array::from_fn(|index| index as u64 * step)
}

#[step]
fn total(values: &[i16]) -> i32 {
    values.iter().map(|&value| i32::from(value)).sum()
}

#[step(name = "shout")]
fn upper_case(text: &str) -> String {
    text.to_uppercase()
}

#[step]
fn fold<T: Copy, A, F>(items: &[T], start: A, f: F) -> A
where
    F: Fn(A, T) -> A,
{
    items.iter().fold(start, |sum, &item| f(sum, item))
}

#[step]
fn tabulate<T>(count: u32, f: &dyn Fn(u32) -> T) -> Vec<T> {
    (0..count).map(f).collect()
}

#[step]
fn measure(f: impl Fn(&str) -> u32) -> u32 {
    f("four") + f("")
}

/// Declines an odd number.
#[step]
fn half(n: u32) -> Option<u32> {
    n.is_multiple_of(2).then_some(n / 2)
}

#[tactic]
fn scale(b: &mut Builder, x: Term) -> Term {
    let variant = b.variant();
    b.binary("mul", x, variant.lanes + 100 * u32::from(variant.has_feature("sse4.1")))
}

#[register]
fn by_hand(registry: &mut Registry) {
    let half = registry.find("half").expect("it has the attribute");
    registry.register_prim_step("quarter", 1, move |terms| half(&[half(terms)?]));
    registry.register_tactic("at_least", 2, |b, terms| {
        let (x, least) = (terms[0], i32::from_term(terms[1])?.into_term());
        let low = b.value("i1", format!("icmp slt i32 {x}, {least}"));
        b.line(format!("br i1 {low}, label %raise, label %done\nraise:\nbr label %done\ndone:"));
        Ok(b.value("i32", format!("phi i32 [{x}, %entry], [{least}, %raise]")))
    });
}

#[step]
fn misbehave(how: &str) -> Result<u32, &str> {
    match how {
        "panic" => panic!("on purpose"),
        "loop" => loop {
            std::hint::spin_loop();
        },
        "abort" => std::process::abort(),
        "exit" => std::process::exit(0),
        "hoard" => Ok(std::hint::black_box(vec![0u8; 1 << 33]).len() as u32),
        _ => Err(how),
    }
}

#[step]
fn overflow(table: &mut Vec<u32>) {
    table.extend([1, 2, 3]);
}

#[tactic]
fn nonsense(b: &mut Builder) -> Term {
    b.value("i32", "frobnicate i32 1")
}
