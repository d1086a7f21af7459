//! The attributes of functions and calls, by name.

use super::bind::{FromC, text};
use super::{Type, Value};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

/// What an attribute is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Function,
    Result,
    Parameter(usize),
}

impl Place {
    pub(super) fn index(self) -> u32 {
        match self {
            Self::Function => llvm_sys::LLVMAttributeFunctionIndex,
            Self::Result => llvm_sys::LLVMAttributeReturnIndex,
            Self::Parameter(position) => position as u32 + 1,
        }
    }
}

/// LLVM's number for one of its own attributes. Any other is a string attribute.
fn kind(name: &str) -> Option<u32> {
    // SAFETY: LLVM reads that many bytes.
    Some(unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) })
        .filter(|&kind| kind != 0)
}

impl<'c> Value<'c> {
    /// The one of two C functions that takes this value: a function's, or a call's.
    #[track_caller]
    fn pick<F>(self, on_function: F, on_call: F) -> F {
        assert!(self.is_function() || self.is_call(), "only functions and calls have attributes");
        if self.is_function() { on_function } else { on_call }
    }

    fn find(self, place: Place, name: &str) -> Option<LLVMAttributeRef> {
        let (index, start, length) = (place.index(), name.as_ptr().cast(), name.len() as u32);
        // SAFETY: `pick` matches the function to the value.
        let found = unsafe {
            match (kind(name), self.pick(true, false)) {
                (Some(kind), true) => LLVMGetEnumAttributeAtIndex(self.0, index, kind),
                (Some(kind), false) => LLVMGetCallSiteEnumAttribute(self.0, index, kind),
                (None, true) => LLVMGetStringAttributeAtIndex(self.0, index, start, length),
                (None, false) => LLVMGetCallSiteStringAttribute(self.0, index, start, length),
            }
        };
        (!found.is_null()).then_some(found)
    }

    fn attach(self, place: Place, attribute: LLVMAttributeRef) {
        let add =
            self.pick::<unsafe extern "C" fn(_, _, _)>(LLVMAddAttributeAtIndex, LLVMAddCallSiteAttribute);
        // SAFETY: `pick` matches the function to the value.
        unsafe { add(self.0, place.index(), attribute) }
    }

    pub fn has(self, place: Place, name: &str) -> bool {
        self.find(place, name).is_some()
    }

    /// Whether a call, or the function that it names, has the attribute.
    pub fn call_has(self, place: Place, name: &str) -> bool {
        self.has(place, name) || self.called_function().is_some_and(|callee| callee.has(place, name))
    }

    /// The value of a string attribute.
    pub fn attribute(self, place: Place, name: &str) -> Option<String> {
        assert!(kind(name).is_none());
        let (found, mut length) = (self.find(place, name)?, 0);
        // SAFETY: it is a string attribute, and LLVM returns the length.
        Some(unsafe { text(LLVMGetStringAttributeValue(found, &mut length), length as usize) })
    }

    /// The value of an attribute such as `align`.
    pub fn number_attribute(self, place: Place, name: &str) -> Option<u64> {
        // SAFETY: only an enum attribute is asked for its number.
        unsafe {
            self.find(place, name)
                .filter(|&a| LLVMIsEnumAttribute(a) != 0)
                .map(|a| LLVMGetEnumAttributeValue(a))
        }
    }

    /// The type of an attribute such as `byval`.
    pub fn type_attribute(self, place: Place, name: &str) -> Option<Type<'c>> {
        // SAFETY: only a type attribute is asked for its type.
        unsafe {
            let found = self.find(place, name).filter(|&found| LLVMIsTypeAttribute(found) != 0)?;
            Some(Type::from_c(LLVMGetTypeAttributeValue(found)))
        }
    }

    /// Adds an attribute that has no value.
    pub fn add(self, place: Place, name: &str) {
        if kind(name).is_some() { self.set_number(place, name, 0) } else { self.set(place, name, "") }
    }

    /// Sets a string attribute.
    pub fn set(self, place: Place, name: &str, value: &str) {
        let (key, text) = (name.as_ptr().cast(), value.as_ptr().cast());
        // SAFETY: LLVM copies that many bytes of each.
        self.attach(place, unsafe {
            LLVMCreateStringAttribute(
                LLVMGetValueContext(self.0),
                key,
                name.len() as u32,
                text,
                value.len() as u32,
            )
        });
    }

    /// Sets one of LLVM's attributes to a number.
    pub fn set_number(self, place: Place, name: &str, number: u64) {
        let kind = kind(name).expect("one of LLVM's attributes");
        // SAFETY: the kind exists.
        self.attach(place, unsafe { LLVMCreateEnumAttribute(LLVMGetValueContext(self.0), kind, number) });
    }

    pub fn remove(self, place: Place, name: &str) {
        let (index, start, length) = (place.index(), name.as_ptr().cast(), name.len() as u32);
        // SAFETY: `pick` matches the function to the value.
        unsafe {
            match (kind(name), self.pick(true, false)) {
                (Some(kind), true) => LLVMRemoveEnumAttributeAtIndex(self.0, index, kind),
                (Some(kind), false) => LLVMRemoveCallSiteEnumAttribute(self.0, index, kind),
                (None, true) => LLVMRemoveStringAttributeAtIndex(self.0, index, start, length),
                (None, false) => LLVMRemoveCallSiteStringAttribute(self.0, index, start, length),
            }
        }
    }

    /// Adds all of the attributes at one place of another function or call.
    pub fn copy_attributes(self, place: Place, from: Self, from_place: Place) {
        let count = from.pick::<unsafe extern "C" fn(_, _) -> _>(
            LLVMGetAttributeCountAtIndex,
            LLVMGetCallSiteAttributeCount,
        );
        let get =
            from.pick::<unsafe extern "C" fn(_, _, _)>(LLVMGetAttributesAtIndex, LLVMGetCallSiteAttributes);
        // SAFETY: `pick` matches the functions to the value, and the list has room for them all.
        let attributes = unsafe {
            let mut list = vec![std::ptr::null_mut(); count(from.0, from_place.index()) as usize];
            get(from.0, from_place.index(), list.as_mut_ptr());
            list
        };
        attributes.into_iter().for_each(|attribute| self.attach(place, attribute));
    }
}
