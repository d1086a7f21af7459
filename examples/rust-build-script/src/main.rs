use std::ffi::{CStr, c_char};

unsafe extern "C" {
    safe fn bits(words: &[u64; 512]) -> u32;
    safe fn kernel_variant() -> *const c_char;
}

fn main() {
    // SAFETY: the name is a static C string.
    let variant = unsafe { CStr::from_ptr(kernel_variant()) };
    println!("{} bits, counted by {variant:?}", bits(&[0b111; 512]));
}
