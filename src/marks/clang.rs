//! Turns clang's `annotate` attributes into string attributes. Other tools' annotations stay.

use super::source::Source;
use super::{INDEX, LOCATION, is_function_mark, misplaced, parameter};
use crate::diagnostic::{Location, Result};
use crate::llvm::{ModuleExt, Place, Value};
use inkwell::module::{Linkage, Module};

const TABLE: &str = "llvm.global.annotations";

/// One of llspec's annotations.
pub struct Annotation<'c> {
    /// The call, or the row of the table.
    pub holder: Value<'c>,
    pub text: String,
    pub location: Option<Location>,
}

impl<'c> Annotation<'c> {
    /// A call and a row both hold what is annotated, the text, the file and the line.
    fn read(holder: Value<'c>) -> Option<Self> {
        let text = string(holder.operands().nth(1)?).filter(|text| text.starts_with("llspec."))?;
        let file = holder.operands().nth(2).and_then(string);
        let line = holder.operands().nth(3).and_then(Value::unsigned);
        let location = file.zip(line).map(|(file, line)| Location { file, line: line as u32 });
        Some(Self { holder, text, location })
    }

    /// Those in a function's body.
    pub fn within(function: Value<'c>) -> Vec<Self> {
        let calls = function.calls().into_iter().filter(|call| is_annotator(call.callee()));
        calls.filter_map(Self::read).collect()
    }

    /// The name of the index that it marks, which is empty for the lane count.
    pub fn index(&self) -> Option<&str> {
        self.text
            .strip_prefix(INDEX)
            .and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('=') })
    }
}

pub fn convert(module: &Module) -> Result<()> {
    convert_table(module)?;
    if module.functions().into_iter().any(is_annotator) {
        let source = Source::of(module);
        for function in module.functions() {
            let annotations = Annotation::within(function);
            for (position, name) in parameter::indexes(module, function, &annotations, &source)? {
                function.set(Place::Parameter(position), INDEX, name);
            }
            annotations.iter().for_each(|annotation| annotation.holder.erase());
        }
    }
    for global in module.globals() {
        if is_annotator(global)
            || global.is_variable() && global.is_local() && global.section() == "llvm.metadata"
        {
            global.remove_dead_constant_users();
            if !global.is_used() {
                global.erase_global();
            }
        }
    }
    Ok(())
}

fn convert_table(module: &Module) -> Result<()> {
    let table = module.named(TABLE).filter(|table| table.is_variable() && !table.is_used());
    let Some((table, rows)) = table.and_then(|table| Some((table, table.initializer()?))) else {
        return Ok(());
    };
    let mut others = Vec::new();
    for row in rows.operands() {
        let Some(Annotation { text, location, .. }) = Annotation::read(row) else {
            others.push(row);
            continue;
        };
        let target = uncast(row.operand(0));
        match function_behind(target) {
            Some(function) if is_function_mark(&text) => {
                function.add(Place::Function, &text);
                location.inspect(|location| function.set(Place::Function, LOCATION, &location.to_string()));
            }
            Some(function) => {
                return Err(misplaced(&text, "a function").function(&function.name()).at(location).refused());
            }
            None if target.is_variable() => {
                return Err(misplaced(&text, "a variable").at(location).refused());
            }
            // An ifunc has no body of its own to clone.
            None => {}
        }
    }
    table.erase_global();
    if let Some(first) = others.first() {
        let rows = first.ty().array(others.len() as u64).aggregate(&others);
        let table = module.new_variable(TABLE, rows.ty());
        table.set_initializer(Some(rows));
        table.set_linkage(Linkage::Appending);
        module.get_global(TABLE).inspect(|table| table.set_section(Some("llvm.metadata")));
    }
    Ok(())
}

fn is_annotator(value: Value) -> bool {
    let names = ["llvm.var.annotation", "llvm.ptr.annotation", "llvm.annotation"];
    value.is_intrinsic() && names.iter().any(|name| value.name().starts_with(name))
}

/// The function that a symbol is, or is an alias of.
pub fn function_behind(symbol: Value) -> Option<Value> {
    if symbol.is_alias() {
        function_behind(uncast(symbol.aliasee()))
    } else {
        symbol.is_function().then_some(symbol)
    }
}

/// Looks through the casts and empty offsets that IR from before opaque pointers has.
pub fn uncast(pointer: Value) -> Value {
    let moves = pointer.is_address() && !pointer.operands().skip(1).all(Value::is_null);
    let same = (pointer.is_cast() || pointer.is_address() || pointer.is_constant_expression()) && !moves;
    if same && pointer.operand(0).ty().is_pointer() { uncast(pointer.operand(0)) } else { pointer }
}

fn string(pointer: Value) -> Option<String> {
    let bytes = Some(uncast(pointer)).filter(|global| global.is_variable())?.initializer()?.bytes()?;
    Some(String::from_utf8_lossy(&bytes).trim_end_matches('\0').into())
}
