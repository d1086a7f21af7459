//! A library for C.

#[llspec_rt::multiversion]
#[unsafe(no_mangle)]
pub extern "C" fn bits(word: u64) -> u32 {
    let (bits, variant) = helper::bits(&[word]);
    println!("in {variant}");
    bits
}

#[llspec_rt::specialize]
#[unsafe(no_mangle)]
pub extern "C" fn padded(length: u32, #[index] lanes: u32) -> u32 {
    length.next_multiple_of(lanes)
}
