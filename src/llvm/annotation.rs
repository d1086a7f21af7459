//! What compilers attach to IR: string attributes, debug records and loop notes.

use super::bind::{FromC, text};
use super::{Place, Value};
use llvm_sys::LLVMDbgRecordKind::LLVMDbgRecordLabel;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMDbgRecordRef, LLVMValueRef};
use std::{iter, ptr};

impl<'c> Value<'c> {
    /// The names of a function's string attributes.
    pub fn string_attributes(self, place: Place) -> Vec<String> {
        assert!(self.is_function());
        // SAFETY: the list has room for them all, and only a string attribute is asked for its name.
        unsafe {
            let mut list =
                vec![ptr::null_mut(); LLVMGetAttributeCountAtIndex(self.0, place.index()) as usize];
            LLVMGetAttributesAtIndex(self.0, place.index(), list.as_mut_ptr());
            let name = |attribute| {
                let mut length = 0;
                text(LLVMGetStringAttributeKind(attribute, &mut length), length as usize)
            };
            list.into_iter().filter(|&attribute| LLVMIsStringAttribute(attribute) != 0).map(name).collect()
        }
    }

    /// The values that the debug records before an instruction give to the variable of the last one.
    pub fn described_values(self) -> Vec<Self> {
        assert!(self.is_instruction());
        let nonnull = |record: LLVMDbgRecordRef| (!record.is_null()).then_some(record);
        // SAFETY: every record but a label has a variable, and a first value or null.
        let records: Vec<_> = unsafe {
            iter::successors(nonnull(LLVMGetFirstDbgRecord(self.0)), |&record| {
                nonnull(LLVMGetNextDbgRecord(record))
            })
            .filter(|&record| !matches!(LLVMDbgRecordGetKind(record), LLVMDbgRecordLabel))
            .map(|record| {
                (LLVMDbgVariableRecordGetVariable(record), LLVMDbgVariableRecordGetValue(record, 0))
            })
            .collect()
        };
        let last = records.last().map(|record| record.0);
        records
            .iter()
            .filter(|record| Some(record.0) == last)
            .filter_map(|record| Option::from_c(record.1))
            .collect()
    }

    /// Whether this branch closes a loop that has the note, such as `llvm.loop.isvectorized`.
    pub fn has_loop_note(self, note: &str) -> bool {
        assert!(self.is_instruction());
        let kind = "llvm.loop";
        // SAFETY: it is an instruction, and its attachment is null or a node.
        unsafe {
            let kind = LLVMGetMDKindIDInContext(
                LLVMGetValueContext(self.0),
                kind.as_ptr().cast(),
                kind.len() as u32,
            );
            let notes = node_operands(LLVMGetMetadata(self.0, kind));
            notes.into_iter().flat_map(|note| node_operands(note)).any(|operand| node_text(operand) == note)
        }
    }
}

/// A metadata node's operands, which may be null. Anything else has none.
///
/// # Safety
/// `node` is null or alive.
pub(super) unsafe fn node_operands(node: LLVMValueRef) -> Vec<LLVMValueRef> {
    // SAFETY: only a node is asked, and the list has room for them all.
    unsafe {
        if LLVMIsAMDNode(node).is_null() {
            return Vec::new();
        }
        let mut list = vec![ptr::null_mut(); LLVMGetMDNodeNumOperands(node) as usize];
        LLVMGetMDNodeOperands(node, list.as_mut_ptr());
        list
    }
}

/// The text of a metadata string. That of anything else is empty.
///
/// # Safety
/// `string` is null or alive.
pub(super) unsafe fn node_text(string: LLVMValueRef) -> String {
    let mut length = 0;
    // SAFETY: LLVM returns null, or the text and its length.
    if string.is_null() {
        String::new()
    } else {
        unsafe { text(LLVMGetMDString(string, &mut length), length as usize) }
    }
}
