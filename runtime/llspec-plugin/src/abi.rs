//! The C ABI between llspec and a plugin. `llspec_plugin.h` says the same in C, with the full rules.
//!
//! A plugin exports `const uint32_t llspec_plugin_abi` and `void llspec_plugin_register(const Host *)`.

use std::ffi::c_void;

/// Changes whenever anything in this file does.
pub const VERSION: u32 = 1;

/// A term. The arguments of a call are the terms from 0.
pub type Handle = u32;
/// No term: the step declines, or there is no such element.
pub const NONE: Handle = u32::MAX;
/// The result of a call that returns nothing.
pub const VOID: Handle = u32::MAX - 1;

/// A step that returns a constant.
pub const PRIM_STEP: u32 = 0;
/// A step that sees the variant and builds IR.
pub const TACTIC: u32 = 1;

/// A term whose value is known only at run time.
pub const UNKNOWN: u32 = 0;
/// A constant, whose bytes are its value.
pub const VALUE: u32 = 1;
/// A pointer to known data, whose bytes run to the end of the object.
pub const DATA: u32 = 2;
/// A function that can be applied.
pub const FUNCTION: u32 = 3;

/// Borrowed bytes or UTF-8 text, with no terminator.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bytes {
    /// The first byte.
    pub data: *const u8,
    /// The number of bytes.
    pub size: usize,
}

impl Bytes {
    /// Borrows a slice, which must outlive each use.
    pub fn new(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { data: bytes.as_ref().as_ptr(), size: bytes.as_ref().len() }
    }
}

/// What is known of a term. It stays valid until the step returns.
#[repr(C)]
pub struct View {
    /// [`UNKNOWN`], [`VALUE`], [`DATA`] or [`FUNCTION`].
    pub kind: u32,
    /// Its type, as LLVM writes it.
    pub ty: Bytes,
    /// Its value, or the data behind it, in little-endian order.
    pub bytes: Bytes,
}

/// The call that a step is asked to replace. A primitive step sees an empty variant.
#[repr(C)]
pub struct Call {
    /// The type of the result.
    pub ty: Bytes,
    /// The variant's name.
    pub variant: Bytes,
    /// The variant's features, with commas between them.
    pub features: Bytes,
    /// The variant's lane count.
    pub lanes: u32,
    /// The variant's preferred vector width.
    pub vector_bits: u32,
}

/// The code of a step.
pub type Run = unsafe extern "C" fn(data: *mut c_void, call: *const Call) -> Handle;

/// What llspec does for a plugin.
#[repr(C)]
pub struct Host {
    /// Registers a [`PRIM_STEP`] or a [`TACTIC`].
    pub add: unsafe extern "C" fn(kind: u32, name: Bytes, arity: u32, run: Run, data: *mut c_void),
    /// Looks at a term.
    pub view: extern "C" fn(term: Handle) -> View,
    /// An element of an array or vector, or of the array behind a pointer.
    pub element: extern "C" fn(term: Handle, index: usize) -> Handle,
    /// Makes an integer or floating-point constant.
    pub scalar: unsafe extern "C" fn(ty: Bytes, bytes: Bytes) -> Handle,
    /// Makes an array of constants of one type.
    pub array: unsafe extern "C" fn(elements: *const Handle, count: usize) -> Handle,
    /// Evaluates a function of the module.
    pub apply: unsafe extern "C" fn(function: Handle, arguments: *const Handle, count: usize) -> Handle,
    /// Makes the call store a constant through a pointer argument.
    pub fill: extern "C" fn(pointer: Handle, constant: Handle),
    /// Makes a term for a tactic to define.
    pub variable: unsafe extern "C" fn(ty: Bytes) -> Handle,
    /// Adds a line of IR, in which term N is `%tN`.
    pub emit: unsafe extern "C" fn(line: Bytes),
    /// Ends the step with an error about a term, or about [`NONE`].
    pub fail: unsafe extern "C" fn(term: Handle, message: Bytes) -> !,
}
