//! The plugin's side of the ABI, and all of this crate's unsafe code.

use crate::abi::{self, Bytes, Handle, Host};
use crate::{Registry, Result, Stop, Variant};
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::sync::OnceLock;

static HOST: OnceLock<&Host> = OnceLock::new();

fn host() -> &'static Host {
    HOST.get().expect("terms exist only while llspec runs a step")
}

fn bytes(bytes: Bytes) -> &'static [u8] {
    // SAFETY: llspec never passes null, and what it lends lasts until the process ends, with the step.
    unsafe { std::slice::from_raw_parts(bytes.data, bytes.size) }
}

fn text(text: Bytes) -> &'static str {
    str::from_utf8(bytes(text)).expect("llspec's text is UTF-8")
}

#[unsafe(export_name = "llspec_plugin_abi")]
static ABI: u32 = abi::VERSION;

#[unsafe(no_mangle)]
extern "C" fn llspec_plugin_register(host: &'static Host) {
    HOST.get_or_init(|| host);
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
        fail(None, &format!("panicked{place}: {}", panic.payload_as_str().unwrap_or("no message")))
    }));
    Registry::fill();
}

type Step = Box<dyn Fn(&abi::Call) -> Result<Term>>;

pub(crate) fn add(
    kind: u32,
    name: &str,
    arity: u32,
    step: impl Fn(Variant, &[Term]) -> Result<Term> + 'static,
) {
    unsafe extern "C" fn run(step: *mut c_void, call: *const abi::Call) -> Handle {
        // SAFETY: llspec passes back the leaked box, with a call that outlives the step.
        let result = unsafe { (*step.cast::<Step>())(&*call) };
        result.unwrap_or_else(|stop| stop.exit()).0
    }
    let step: Step = Box::new(move |call| {
        let variant = Variant {
            name: text(call.variant),
            lanes: call.lanes,
            vector_bits: call.vector_bits,
            features: text(call.features),
            result_type: text(call.ty),
        };
        match step(variant, &(0..arity).map(Term::new).collect::<Vec<_>>()) {
            Err(Stop::Decline) => Ok(Term::new(abi::NONE)),
            result => result,
        }
    });
    // SAFETY: the name is live, and `run` takes the box for what it is.
    unsafe { (host().add)(kind, Bytes::new(name), arity, run, Box::into_raw(Box::new(step)).cast()) }
}

pub(crate) fn fail(term: Option<Term>, message: &str) -> ! {
    // SAFETY: the message is live.
    unsafe { (host().fail)(term.map_or(abi::NONE, |term| term.0), Bytes::new(message)) }
}

pub(crate) fn variable(ty: &str) -> Term {
    // SAFETY: the type is live.
    Term::new(unsafe { (host().variable)(Bytes::new(ty)) })
}

pub(crate) fn emit(line: &str) {
    // SAFETY: the line is live.
    unsafe { (host().emit)(Bytes::new(line)) }
}

/// An IR value: an argument of the call, a constant, or something that a tactic built.
///
/// It prints as its name in a tactic's IR, and stays on the step's thread.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Term(Handle, PhantomData<*const ()>);

impl Term {
    /// The result of a call that returns nothing.
    pub const VOID: Self = Self::new(abi::VOID);

    const fn new(handle: Handle) -> Self {
        Self(handle, PhantomData)
    }

    /// An integer or floating-point constant of an IR type, from its little-endian bytes.
    pub fn scalar(ty: &str, bytes: &[u8]) -> Self {
        // SAFETY: both slices are live.
        Self::new(unsafe { (host().scalar)(Bytes::new(ty), Bytes::new(bytes)) })
    }

    /// An array of constants of one type.
    pub fn array(elements: &[Self]) -> Self {
        // SAFETY: the slice is live, and a term is a handle.
        Self::new(unsafe { (host().array)(elements.as_ptr().cast(), elements.len()) })
    }

    /// Its type, as LLVM writes it: `i32`, `ptr`, `<8 x float>`.
    pub fn ty(self) -> &'static str {
        text((host().view)(self.0).ty)
    }

    /// The bytes of a constant, or those behind a pointer to known data, up to the end of the object.
    pub fn bytes(self) -> Option<&'static [u8]> {
        let view = (host().view)(self.0);
        matches!(view.kind, abi::VALUE | abi::DATA).then(|| bytes(view.bytes))
    }

    /// Whether it is a function that [`Term::apply`] can evaluate.
    pub fn is_function(self) -> bool {
        (host().view)(self.0).kind == abi::FUNCTION
    }

    /// An element of a constant array or vector, or of the array behind a pointer.
    pub fn element(self, index: usize) -> Option<Self> {
        Some((host().element)(self.0, index)).filter(|&term| term != abi::NONE).map(Self::new)
    }

    /// Has llspec evaluate this function of the module. If it cannot, the step ends with that error.
    pub fn apply(self, arguments: &[Self]) -> Self {
        // SAFETY: the slice is live, and a term is a handle.
        Self::new(unsafe { (host().apply)(self.0, arguments.as_ptr().cast(), arguments.len()) })
    }

    /// Makes the call store a constant through this pointer argument.
    pub fn fill(self, constant: Self) {
        (host().fill)(self.0, constant.0);
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%t{}", self.0)
    }
}

/// Has a function run when llspec asks the plugin for its steps.
#[doc(hidden)]
#[macro_export]
macro_rules! on_load {
    ($by_hand:literal, $register:expr) => {
        const _: () = {
            extern "C" fn __llspec_enlist() {
                $crate::enlist($by_hand, $register);
            }
            #[used]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
            #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
            static __LLSPEC_ENLIST: extern "C" fn() = __llspec_enlist;
        };
    };
}
