//! The debug info of global variables, which LLVM leaves as it was when it cuts a module or clones a function.

use super::annotation::{node_operands, node_text};
use super::{ModuleExt, Value};
use inkwell::module::Module;
use itertools::Itertools;
use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;
use std::collections::HashMap;
use std::ptr;

/// Where a `DICompileUnit` has its variables.
const GLOBALS: usize = 6;

/// Describes only the variables that the module has, so that a debugger looks elsewhere for the rest, and
/// describes each function's statics in its clones too. `clones` pairs each original with a clone.
pub fn describe(module: &Module, clones: &[(Value, Value)]) {
    let (raw, context, units) = (module.as_mut_ptr(), module.get_context().raw(), c"llvm.dbg.cu".as_ptr());
    // SAFETY: the verifier has vouched for the shape of each node, and each list has room for what is read.
    unsafe {
        let as_value = |node| LLVMMetadataAsValue(context, node);
        let as_node =
            |value: LLVMValueRef| if value.is_null() { ptr::null_mut() } else { LLVMValueAsMetadata(value) };
        let scopes = clones
            .iter()
            .map(|(original, clone)| (LLVMGetSubprogram(original.0), LLVMGetSubprogram(clone.0)));
        let scopes = scopes.filter(|(original, _)| !original.is_null()).into_group_map();
        let described: HashMap<_, _> = module
            .variables()
            .into_iter()
            .flat_map(|v| attachments(v).into_iter().map(move |node| (node, v)))
            .collect();

        let builder = LLVMCreateDIBuilder(raw);
        let mut list = vec![ptr::null_mut(); LLVMGetNamedMetadataNumOperands(raw, units) as usize];
        LLVMGetNamedMetadataOperands(raw, units, list.as_mut_ptr());
        for unit in list {
            let mut kept = Vec::new();
            for entry in node_operands(node_operands(unit)[GLOBALS]).into_iter().map(as_node) {
                let Some(variable) = described.get(&entry) else { continue };
                kept.push(entry);
                let source = LLVMDIGlobalVariableExpressionGetVariable(entry);
                let fields = node_operands(as_value(source));
                let (name, ty) = (node_text(fields[1]), as_node(fields[3]));
                for &scope in scopes.get(&LLVMDIVariableGetScope(source)).into_iter().flatten() {
                    let copy = LLVMDIBuilderCreateGlobalVariableExpression(
                        builder,
                        scope,
                        name.as_ptr().cast(),
                        name.len(),
                        c"".as_ptr(),
                        0,
                        LLVMDIVariableGetFile(source),
                        LLVMDIVariableGetLine(source),
                        ty,
                        1,
                        LLVMDIGlobalVariableExpressionGetExpression(entry),
                        ptr::null_mut(),
                        0,
                    );
                    LLVMGlobalAddDebugInfo(variable.0, copy);
                    kept.push(copy);
                }
            }
            LLVMReplaceMDNodeOperandWith(
                unit,
                GLOBALS as u32,
                LLVMMDNodeInContext2(context, kept.as_mut_ptr(), kept.len()),
            );
        }
        LLVMDisposeDIBuilder(builder);
    }
}

fn attachments(variable: Value) -> Vec<LLVMMetadataRef> {
    let mut count = 0;
    // SAFETY: it is a global object, and LLVM allocates a list of that length for its caller.
    unsafe {
        let entries = LLVMGlobalCopyAllMetadata(variable.0, &mut count);
        let nodes = (0..count as u32).map(|i| LLVMValueMetadataEntriesGetMetadata(entries, i)).collect();
        LLVMDisposeValueMetadataEntries(entries);
        nodes
    }
}
