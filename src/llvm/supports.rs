//! The bit that `__builtin_cpu_supports` tests for each feature, by LLVM's name for it.

use std::ffi::{CStr, c_char, c_void};

pub type Bits = Vec<(String, u32)>;
type Tell = unsafe extern "C" fn(*mut c_void, *const c_char, u32);

unsafe extern "C" {
    fn llspec_x86_support_bits(tell: Tell, state: *mut c_void);
    fn llspec_aarch64_support_bits(tell: Tell, state: *mut c_void);
}

/// Levels such as `x86-64-v3` have bits too.
pub fn x86_64() -> Bits {
    collect(llspec_x86_support_bits)
}

pub fn aarch64() -> Bits {
    collect(llspec_aarch64_support_bits)
}

fn collect(list: unsafe extern "C" fn(Tell, *mut c_void)) -> Bits {
    unsafe extern "C" fn tell(bits: *mut c_void, feature: *const c_char, bit: u32) {
        // SAFETY: these are the list below, and a string literal.
        unsafe { (*bits.cast::<Bits>()).push((CStr::from_ptr(feature).to_string_lossy().into(), bit)) }
    }
    let mut bits = Bits::new();
    // SAFETY: the shim passes the pointer to `tell`, and keeps neither.
    unsafe { list(tell, (&raw mut bits).cast()) };
    bits
}
