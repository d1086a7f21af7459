//! Each kernel's inputs, and how to call it.

use std::mem::transmute;

/// A function with the signature of some kernel.
pub type Function = *const ();

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

pub struct Kernel {
    /// The stem of its source file.
    pub file: &'static str,
    pub entry: &'static str,
    /// Input sizes in bytes.
    pub sizes: &'static [usize],
    /// Makes the input from a position, a size and random bits, four bytes at a time.
    input: fn(usize, usize, u32) -> u32,
    call: unsafe fn(Function, Arguments),
}

/// The size that the summary and the chart show. Every kernel has it.
pub const HEADLINE: usize = 16 * KIB;

#[derive(Clone, Copy)]
struct Arguments {
    out: *mut u8,
    input: *const u8,
    size: usize,
    /// Zero for the call whose result is checked.
    repeat: u32,
}

/// Calls a function whose signature follows from its arguments.
macro_rules! call {
    ($function:ident($($argument:expr),*) $(-> $result:ty)?) => {
        transmute::<Function, unsafe extern "C" fn($(call!(@infer $argument)),*) -> call!(@result $($result)?)>($function)($($argument),*)
    };
    (@infer $argument:expr) => { _ };
    (@result) => { () };
    (@result $result:ty) => { $result };
}

static KEY: [u8; 32] = *b"thirty-two bytes of key material";

const RANDOM: fn(usize, usize, u32) -> u32 = |_, _, bits| bits;

/// SAFETY: each `call` matches the entry's C signature, and stays inside `size` bytes of input
/// and twice that of output.
pub const KERNELS: &[Kernel] = &[
    Kernel {
        file: "chacha20",
        entry: "chacha20_xor",
        sizes: &[64, 256, KIB, HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size, KEY.as_ptr(), KEY.as_ptr(), a.repeat)) },
    },
    Kernel {
        file: "sha256",
        entry: "sha256_many",
        sizes: &[KIB, HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size / 16, 16usize)) },
    },
    Kernel {
        file: "blake3",
        entry: "blake3_chunks",
        sizes: &[HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size / KIB, 7u64)) },
    },
    Kernel {
        file: "poly1305",
        entry: "poly1305",
        sizes: &[256, HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size, KEY.as_ptr())) },
    },
    Kernel {
        file: "base64",
        entry: "base64_encode",
        sizes: &[256, HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size)) },
    },
    Kernel {
        file: "find",
        entry: "find_byte",
        sizes: &[256, HEADLINE, MIB],
        input: |at, size, bits| if at + 4 == size { 0 } else { bits | 0x01010101 },
        call: |f, a| unsafe { a.out.cast::<usize>().write(call!(f(a.input, a.size, 0u32) -> usize)) },
    },
    Kernel {
        file: "dot",
        entry: "dot_f32",
        sizes: &[512, HEADLINE, MIB],
        // Small whole numbers add exactly in any order.
        input: |_, _, bits| ((bits % 8) as f32).to_bits(),
        call: |f, a| unsafe { a.out.cast::<f32>().write(call!(f(a.input, a.second(), a.size / 8) -> f32)) },
    },
    Kernel {
        file: "dot",
        entry: "dot_i16",
        sizes: &[512, HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { a.out.cast::<u32>().write(call!(f(a.input, a.second(), a.size / 4) -> u32)) },
    },
    Kernel {
        file: "blend",
        entry: "blend",
        sizes: &[256, HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size / 4)) },
    },
    Kernel {
        file: "mandelbrot",
        entry: "mandelbrot",
        sizes: &[512, HEADLINE],
        // A line through the set: the real parts, then the imaginary ones.
        input: |at, size, _| {
            (if at < size / 2 { 6.0 * at as f32 / size as f32 - 2.0 } else { 0.3 }).to_bits()
        },
        call: |f, a| unsafe { call!(f(a.out, a.input, a.second(), a.size / 8, 64u32)) },
    },
    Kernel {
        file: "sha3",
        entry: "sha3_many",
        sizes: &[KIB, HEADLINE],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size / 16, 16usize)) },
    },
    Kernel {
        file: "siphash",
        entry: "siphash_many",
        sizes: &[256, HEADLINE, MIB],
        input: RANDOM,
        call: |f, a| unsafe { call!(f(a.out, a.input, a.size / 16, 16usize, [3u64, 5].as_ptr())) },
    },
];

impl Arguments {
    /// The second half of the input.
    fn second(self) -> *const u8 {
        self.input.wrapping_add(self.size / 2)
    }
}

#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Line([u32; 16]);

/// A kernel with an input of one size.
pub struct Workload<'a> {
    kernel: &'a Kernel,
    size: usize,
    input: Vec<Line>,
    out: Vec<Line>,
}

impl<'a> Workload<'a> {
    pub fn new(kernel: &'a Kernel, size: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = |at| (kernel.input)(at, size, random.u32(..));
        let input =
            (0..size / 64).map(|line| Line(std::array::from_fn(|i| word(64 * line + 4 * i)))).collect();
        Self { kernel, size, input, out: vec![Line([0x1b5c9de7; 16]); size / 32] }
    }

    /// Whether two functions give the same result.
    pub fn agree(kernel: &Kernel, size: usize, functions: [Function; 2]) -> bool {
        let [a, b] = functions.map(|function| {
            let mut workload = Workload::new(kernel, size);
            workload.call(function, 0);
            workload.out
        });
        a == b
    }

    pub fn run(&mut self, function: Function) {
        self.call(function, 1);
    }

    fn call(&mut self, function: Function, repeat: u32) {
        let (out, input) = (self.out.as_mut_ptr().cast(), self.input.as_ptr().cast());
        // SAFETY: the buffers have the sizes that KERNELS relies on, and contenders are found by its entries.
        unsafe { (self.kernel.call)(function, Arguments { out, input, size: self.size, repeat }) }
    }
}
