//! Values that are symbols: functions, variables and aliases.

use super::bind::{FromC, ToC, bind, text};
use super::shim::*;
use super::{Block, Type, Value};
use inkwell::module::Linkage;
use inkwell::values::{FunctionValue, UnnamedAddress};
use inkwell::{DLLStorageClass, GlobalVisibility};
use llvm_sys::comdat::{LLVMGetComdat, LLVMSetComdat};
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMGetSubprogram;
use std::{iter, ptr};

impl<'c> Value<'c> {
    bind! {
        fn is_declaration(is_global) -> bool = LLVMIsDeclaration;
        /// A function's signature, or the type of what a variable holds.
        fn value_type(is_global) -> Type<'c> = LLVMGlobalGetValueType;
        fn linkage(is_global) -> Linkage = LLVMGetLinkage;
        fn set_linkage(is_global, linkage: Linkage) = LLVMSetLinkage;
        fn visibility(is_global) -> GlobalVisibility = LLVMGetVisibility;
        fn set_visibility(is_global, visibility: GlobalVisibility) = LLVMSetVisibility;
        fn dll_storage(is_global) -> DLLStorageClass = LLVMGetDLLStorageClass;
        fn set_dll_storage(is_global, class: DLLStorageClass) = LLVMSetDLLStorageClass;
        fn unnamed_address(is_global) -> UnnamedAddress = LLVMGetUnnamedAddress;
        fn set_unnamed_address(is_global, unnamed: UnnamedAddress) = LLVMSetUnnamedAddress;
        fn is_dso_local(is_global) -> bool = llspec_is_dso_local;
        fn set_dso_local(is_global, local: bool) = llspec_set_dso_local;
        /// Stops the optimizer from deleting the symbol or changing its signature.
        fn keep_symbol(is_global) = llspec_keep_symbol;
        fn erase_global(is_unused_global) = llspec_erase_global;
        fn clear_metadata(is_global_object) = LLVMGlobalClearMetadata;

        fn initializer(is_variable) -> Option<Value<'c>> = LLVMGetInitializer;
        fn set_initializer(is_variable, value: Option<Value<'c>>) = LLVMSetInitializer;
        fn is_read_only(is_variable) -> bool = LLVMIsGlobalConstant;
        fn set_read_only(is_variable, read_only: bool) = LLVMSetGlobalConstant;
        fn is_thread_local(is_variable) -> bool = LLVMIsThreadLocal;
        fn is_externally_initialized(is_variable) -> bool = LLVMIsExternallyInitialized;
        fn copy_variable_properties(is_variable, from: Value<'c>) = llspec_copy_variable_attributes;
        fn aliasee(is_alias) -> Value<'c> = LLVMAliasGetAliasee;

        fn first_block(is_function) -> Option<Block<'c>> = LLVMGetFirstBasicBlock;
        fn first_parameter(is_function) -> Option<Value<'c>> = LLVMGetFirstParam;
        fn next_parameter(is_argument) -> Option<Value<'c>> = LLVMGetNextParam;
        /// Makes the function an external declaration.
        fn delete_body(is_function) = llspec_delete_body;
        /// Moves the blocks and debug info to a declaration. The caller replaces the parameters' uses.
        fn move_body(is_function, to: Value<'c>) = llspec_move_body;
        /// Copies visibility, section, convention, attributes and personality.
        fn copy_function_properties(is_function, from: Value<'c>) = llspec_copy_function_attributes;
        fn remove_unreachable_blocks(is_defined_function) -> bool = llspec_remove_unreachable_blocks;
    }

    fn is_unused_global(self) -> bool {
        self.is_global() && {
            self.remove_dead_constant_users();
            !self.is_used()
        }
    }

    pub fn is_defined_function(self) -> bool {
        self.is_function() && !self.is_declaration()
    }

    pub fn is_intrinsic(self) -> bool {
        // SAFETY: it is a function.
        self.is_function() && unsafe { LLVMGetIntrinsicID(self.0) != 0 }
    }

    /// Whether no other object can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::Internal | Linkage::Private)
    }

    /// Whether the linker may choose a definition that means something else.
    pub fn is_replaceable(self) -> bool {
        matches!(
            self.linkage(),
            Linkage::WeakAny | Linkage::LinkOnceAny | Linkage::Common | Linkage::ExternalWeak
        )
    }

    pub fn section(self) -> String {
        assert!(self.is_global());
        // SAFETY: a global's section is null or a C string.
        unsafe {
            let section = LLVMGetSection(self.0);
            text(section, if section.is_null() { 0 } else { libc::strlen(section) })
        }
    }

    /// Joins the COMDAT of another symbol, or leaves its own.
    pub fn share_comdat(self, with: Option<Self>) {
        assert!(self.is_global_object() && with.is_none_or(Self::is_global_object));
        // SAFETY: both are global objects.
        unsafe { LLVMSetComdat(self.0, with.map_or(ptr::null_mut(), |other| LLVMGetComdat(other.0))) }
    }

    pub fn has_debug_info(self) -> bool {
        // SAFETY: it is a function.
        self.is_function() && unsafe { !LLVMGetSubprogram(self.0).is_null() }
    }

    /// The same function, as inkwell's.
    pub fn as_function(self) -> FunctionValue<'c> {
        // SAFETY: inkwell checks that it is a function.
        unsafe { FunctionValue::new(self.0) }.expect("a function")
    }

    pub fn parameters(self) -> Vec<Self> {
        iter::successors(self.first_parameter(), |parameter| parameter.next_parameter()).collect()
    }

    pub fn blocks(self) -> Vec<Block<'c>> {
        iter::successors(self.first_block(), |block| block.next()).collect()
    }

    /// A function's instructions, as they are now.
    pub fn instructions(self) -> Vec<Self> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    /// A function's calls and invokes, as they are now.
    pub fn calls(self) -> Vec<Self> {
        self.instructions().into_iter().filter(|instruction| instruction.is_call()).collect()
    }

    pub fn add_block(self, name: &str) -> Block<'c> {
        assert!(self.is_function());
        // SAFETY: it is a function, and the block is of its context.
        let block = Block::from_c(unsafe {
            LLVMAppendBasicBlockInContext(LLVMGetValueContext(self.0), self.0, c"".as_ptr())
        });
        block.as_value().set_name(name);
        block
    }

    /// Clones a function into its module. Each parameter that is given a value is gone from the clone.
    pub fn clone_function(self, arguments: &[Option<Self>]) -> Self {
        assert!(self.is_defined_function() && arguments.len() == self.parameters().len());
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_c()).collect();
        // SAFETY: there is an entry for each parameter.
        Self::from_c(unsafe { llspec_clone_function(self.0, arguments.as_ptr()) })
    }

    /// Every global that this one's body or initializer names.
    pub fn references(self) -> Vec<Self> {
        let body = if self.is_function() { self.instructions() } else { Vec::new() };
        let operands = body.into_iter().chain([self]).flat_map(Self::operands);
        operands.filter(|operand| operand.is_constant()).flat_map(Self::globals_within).collect()
    }

    /// Whether anything uses the function other than by calling it.
    pub fn is_address_taken(self) -> bool {
        self.remove_dead_constant_users();
        self.users().into_iter().any(|user| !user.is_call() || user.arguments().contains(&self))
    }
}
