//! Tables of label addresses, for computed goto. Unlike other statics, each clone needs its own.

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Value};
use crate::marks;
use inkwell::module::{Linkage, Module};
use itertools::Itertools;

/// The addresses of the function's labels, as far as they are taken, each with its block's position.
fn addresses(function: Value) -> Vec<(usize, Value)> {
    let address =
        |block: crate::llvm::Block| block.as_value().users().into_iter().any(Value::is_block_address);
    function
        .blocks()
        .into_iter()
        .enumerate()
        .filter(|&(_, block)| address(block))
        .map(|(i, b)| (i, b.address()))
        .collect()
}

pub fn are_taken(function: Value) -> bool {
    addresses(function).iter().any(|(_, address)| address.is_used())
}

/// The function whose labels a variable holds.
pub fn owner(variable: Value) -> Option<Value> {
    fn search(constant: Value) -> Option<Value> {
        match () {
            () if constant.is_block_address() => Some(constant.addressed_block().function()),
            () if constant.is_global() => None,
            () => constant.operands().find_map(search),
        }
    }
    search(variable.initializer()?)
}

/// Points a clone at copies of its original's tables.
pub fn copy_tables<'c>(module: &Module<'c>, original: Value<'c>, clone: Value<'c>) -> Result<()> {
    let taken = addresses(original);
    if taken.is_empty() {
        return Ok(());
    }
    let blocks = clone.blocks();
    let labels = taken.iter().map(|&(position, address)| (address, blocks[position].address())).collect_vec();
    let mut tables = Vec::new();
    for table in
        clone.references().into_iter().unique().filter(|&g| g.is_variable() && owner(g) == Some(original))
    {
        if !table.is_read_only() {
            return Err(Diagnostic::new(format!(
                "the table of labels `{}` may change, so it cannot be cloned",
                table.name()
            ))
            .function(&original.name())
            .at(marks::location(original))
            .help("make the table `const`")
            .refused());
        }
        let copy = module.new_variable(&table.name(), table.value_type());
        copy.copy_variable_properties(table);
        copy.set_linkage(Linkage::Private);
        copy.set_read_only(true);
        copy.set_initializer(table.initializer().map(|labels_in| labels_in.with_replaced(&labels)));
        tables.push((table, copy));
    }
    for instruction in clone.instructions() {
        instruction.map_operands(|operand| operand.is_constant().then(|| operand.with_replaced(&tables)));
    }
    Ok(())
}
