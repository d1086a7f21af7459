//! The source's types and parameter names, from debug info.

use super::bind::{FromC, text};
use super::{Op, Place, Value};
use inkwell::module::Module;
use llvm_sys::core::LLVMGetNSW;
use llvm_sys::prelude::*;
use std::ffi::{CString, c_char, c_void};

/// A type as the source has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceType {
    Void,
    /// A number or a truth value, with DWARF's encoding.
    Basic {
        name: String,
        encoding: u32,
        bits: u64,
    },
    /// `scoped` means that its name needs a namespace or a class in front.
    Typedef {
        name: String,
        scoped: bool,
        ty: Box<Self>,
    },
    /// A `struct`, `union` or `class`. The name may be empty.
    Record {
        keyword: &'static str,
        name: String,
        scoped: bool,
    },
    /// An enumeration, stored as this type.
    Enum(Box<Self>),
    /// `const` or `volatile`.
    Qualified(&'static str, Box<Self>),
    Pointer(Box<Self>),
    Reference(Box<Self>),
    /// Its length, if that is constant.
    Array(Box<Self>, Option<u64>),
    Vector {
        element: Box<Self>,
        bytes: u64,
    },
    /// The result, then the parameters. `Void` at the end stands for `...`.
    Function(Vec<Self>),
    /// Something that C has no word for.
    Other,
}

/// A parameter of the IR, as the source knows it.
pub struct SourceParameter {
    /// Its position in the IR.
    pub position: usize,
    /// Its position in the source, where a struct is one parameter however it is passed.
    pub number: usize,
    /// It may be empty.
    pub name: String,
}

/// A parameter's number and name, and its value or the memory that holds it.
type Record<'c> = (usize, String, Option<Value<'c>>);

#[repr(C)]
struct Fields {
    name: *const c_char,
    name_length: usize,
    bits: u64,
    tag: u32,
    encoding: u32,
    vector: bool,
    scoped: bool,
    base: LLVMMetadataRef,
    members: *const LLVMMetadataRef,
    member_count: usize,
}

type Each = extern "C" fn(*mut c_void, u32, *const c_char, usize, LLVMValueRef);

unsafe extern "C" {
    fn llspec_function_type(function: LLVMValueRef) -> LLVMMetadataRef;
    fn llspec_type_fields(ty: LLVMMetadataRef) -> Fields;
    fn llspec_array_bound(range: LLVMMetadataRef) -> i64;
    fn llspec_parameter_records(function: LLVMValueRef, data: *mut c_void, each: Each);
    fn llspec_has_debug_flags(module: LLVMModuleRef, flags: *const c_char) -> bool;
    fn llspec_keep_only_locations(module: LLVMModuleRef);
}

impl<'c> Value<'c> {
    /// A function's result, then its parameters. Line tables alone do not have them.
    pub fn source_signature(self) -> Option<Vec<SourceType>> {
        assert!(self.is_function());
        // SAFETY: it is a function, and the verifier has checked its debug info.
        match unsafe { convert(llspec_function_type(self.0)) } {
            SourceType::Function(types) if !types.is_empty() => Some(types),
            _ => None,
        }
    }

    /// Whether an `add`, `sub` or `mul` has `nsw`, as C's signed arithmetic does.
    pub fn has_no_signed_wrap(self) -> bool {
        // SAFETY: these operations have the flag.
        self.is_instruction()
            && matches!(self.op(), Some(Op::Add | Op::Sub | Op::Mul))
            && unsafe { LLVMGetNSW(self.0) != 0 }
    }

    /// The numbers and names of the source's parameters, as far as debug info has them.
    pub fn parameter_records(self) -> Vec<Record<'c>> {
        extern "C" fn each(
            list: *mut c_void,
            number: u32,
            name: *const c_char,
            length: usize,
            place: LLVMValueRef,
        ) {
            // SAFETY: this is the list below, and LLVM passes the name's length.
            let (list, name) = unsafe { (&mut *list.cast::<Vec<Record>>(), text(name, length)) };
            list.push((number as usize - 1, name, Option::from_c(place)));
        }
        assert!(self.is_function());
        let mut records = Vec::<Record>::new();
        // SAFETY: it is a function, and the list outlives the call.
        unsafe { llspec_parameter_records(self.0, (&raw mut records).cast(), each) };
        records
    }

    /// Every parameter but the address of a result. Where debug info is silent, the IR's word is taken.
    pub fn source_parameters(self) -> Vec<SourceParameter> {
        let (records, mut next) = (self.parameter_records(), 0);
        let own =
            self.parameters().into_iter().enumerate().filter(|p| !self.has(Place::Parameter(p.0), "sret"));
        let describe = |(position, parameter): (usize, Self)| {
            let places = [vec![parameter], parameter.homes()].concat();
            let record = records.iter().find(|record| record.2.is_some_and(|place| places.contains(&place)));
            let (number, name) =
                record.map_or((next, parameter.name()), |record| (record.0, record.1.clone()));
            next = number + 1;
            SourceParameter { position, number, name }
        };
        own.map(describe).collect()
    }

    /// The local variables that a value is stored in.
    pub fn homes(self) -> Vec<Self> {
        let stores = self.users().into_iter().filter(|user| user.is_store() && user.operand(0) == self);
        stores.map(Self::pointer).filter(|home| home.is_alloca()).collect()
    }
}

/// If the compiler recorded these flags, cuts the debug info down to source lines that no object will hold.
pub fn keep_only_locations(module: &Module, flags: &str) {
    let flags = CString::new(flags).unwrap_or_default();
    // SAFETY: the module is alive, and the flags are a C string.
    unsafe {
        if llspec_has_debug_flags(module.as_mut_ptr(), flags.as_ptr()) {
            llspec_keep_only_locations(module.as_mut_ptr());
        }
    }
}

/// # Safety
/// `node` is null, or a type.
unsafe fn convert(node: LLVMMetadataRef) -> SourceType {
    use SourceType::*;
    if node.is_null() {
        return Void;
    }
    // SAFETY: a type's base and a signature's members are types or null, and LLVM gives each length.
    unsafe {
        let fields @ Fields { bits, encoding, scoped, .. } = llspec_type_fields(node);
        let (name, base) = (text(fields.name, fields.name_length), || Box::new(convert(fields.base)));
        let members = (0..fields.member_count).map(|position| *fields.members.add(position));
        // These are DWARF's tags.
        match fields.tag {
            0x01 if fields.vector => Vector { element: base(), bytes: bits / 8 },
            0x01 => members
                .rfold(*base(), |ty, range| Array(ty.into(), llspec_array_bound(range).try_into().ok())),
            0x02 => Record { keyword: "class", name, scoped },
            0x04 if !fields.base.is_null() => Enum(base()),
            0x0f => Pointer(base()),
            0x10 | 0x42 => Reference(base()),
            0x13 => Record { keyword: "struct", name, scoped },
            0x15 => Function(members.map(|member| convert(member)).collect()),
            0x16 => Typedef { name, scoped, ty: base() },
            0x17 => Record { keyword: "union", name, scoped },
            0x24 => Basic { name, encoding, bits },
            0x26 => Qualified("const", base()),
            0x35 => Qualified("volatile", base()),
            // `restrict` is no part of a prototype's type.
            0x37 => *base(),
            _ => Other,
        }
    }
}
