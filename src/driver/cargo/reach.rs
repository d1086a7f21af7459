//! Decides what is cut out of the program. Changes no IR.

use super::indirect::Targets;
use super::program::{Program, Symbol};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Place, Value};
use crate::marks::{self, name::Names};
use crate::options::{MarkSpec, Options, word};
use indexmap::{IndexMap, IndexSet};
use inkwell::values::UnnamedAddress;

/// Where the walk has stopped, a function up to this long is still copied, for the optimizer to inline.
const SMALL: usize = 100;

/// The most targets that a variant compares a function pointer with.
const GUESSES: usize = 8;

/// How far the walk goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Through marked functions.
    Shallow,
    /// Through unmarked ones too.
    Deep,
    /// Into the standard library too, since evaluation must run all that a function calls.
    Whole,
}

#[derive(Default)]
pub struct Reach<'c> {
    /// The functions that llspec compiles in the program's stead.
    pub moved: IndexSet<Symbol<'c>>,
    /// The functions and constants whose bodies llspec needs, the moved ones too.
    pub bodies: IndexMap<Symbol<'c>, Depth>,
    /// What must exist once, because it changes or its address is seen.
    pub shared: IndexSet<Symbol<'c>>,
    /// What an indirect call may reach.
    pub targets: IndexSet<Symbol<'c>>,
    /// The functions with the `inline` mark, of which the program keeps plain copies.
    pub inlined: IndexSet<Symbol<'c>>,
    pub warnings: Vec<Diagnostic>,
    pending: Vec<(Symbol<'c>, Depth)>,
}

impl<'c> Reach<'c> {
    /// Walks from the marks in these units, and from those in the options.
    pub fn of(program: &Program<'_, 'c>, marked: &[usize], options: &Options) -> Result<Self> {
        let mut reach = Self::default();
        for &unit in marked {
            for value in program.whole(unit)?.functions() {
                if let Some(mark) = marks::rust::mark(value) {
                    reach.start(program, Symbol { unit, value }, &mark)?;
                }
            }
        }
        reach.start_at_requested(program, options)?;
        let mut targets = Targets::new(marked);
        while let Some((symbol, depth)) = reach.pending.pop() {
            if reach.bodies.get(&symbol) < Some(&depth) {
                reach.bodies.insert(symbol, depth);
                reach.visit(program, &mut targets, symbol, depth)?;
            }
        }
        Ok(reach)
    }

    fn start(&mut self, program: &Program<'_, 'c>, function: Symbol<'c>, mark: &str) -> Result<()> {
        // Only then are all of its uses known.
        program.whole(function.unit)?;
        if mark == "inline" {
            self.inlined.insert(function);
            return Ok(());
        }
        self.moved.insert(function);
        let depth = match mark {
            "eval" => Depth::Whole,
            "multiversion" => Depth::Deep,
            _ => Depth::Shallow,
        };
        self.pending.push((function, depth));
        if mark != "eval" {
            return Ok(());
        }
        // It is the callers that evaluation changes.
        let name = function.value.name();
        for unit in if function.value.is_local() { vec![function.unit] } else { program.naming(&name) } {
            let users = program.whole(unit)?.named(&name).map(Value::users).unwrap_or_default();
            for call in users.into_iter().filter(|user| user.is_call()) {
                self.start(program, Symbol { unit, value: call.function() }, "specialize")?;
            }
        }
        Ok(())
    }

    fn start_at_requested(&mut self, program: &Program<'_, 'c>, options: &Options) -> Result<()> {
        for spec in &options.marks {
            let MarkSpec::Function { function: name, mark } = spec else { continue };
            let mut found = false;
            for unit in program.naming(name.rsplit("::").next().unwrap_or(name)) {
                let functions = Names::of(program.module(unit)?).matching(name)?;
                for value in functions.into_iter().filter(|function| !function.is_declaration()) {
                    found = true;
                    self.start(program, Symbol { unit, value }, &word(mark))?;
                }
            }
            if !found {
                let help = "if rustc has inlined it, give it an attribute of llspec-rt instead";
                self.warnings
                    .push(Diagnostic::new(format!("this program has no `{name}` to mark")).help(help));
            }
        }
        Ok(())
    }

    fn visit(
        &mut self,
        program: &Program<'_, 'c>,
        targets: &mut Targets<'c>,
        symbol: Symbol<'c>,
        depth: Depth,
    ) -> Result<()> {
        program.read_body(symbol)?;
        let Symbol { unit, value } = symbol;
        let body = if value.is_function() { value.instructions() } else { Vec::new() };
        for user in body.into_iter().chain([value]) {
            let mut operands: Vec<_> = user.operands().collect();
            if let Some(callee) = operands.pop_if(|_| user.is_call()) {
                if callee.is_global() {
                    program
                        .definition(unit, callee)?
                        .map_or(Ok(()), |callee| self.call(program, callee, depth))?;
                } else if depth >= Depth::Deep && !callee.is_inline_asm() {
                    self.call_any(program, targets.of(program, user)?, depth)?;
                } else if callee.is_constant() {
                    operands.push(callee);
                }
            }
            for global in
                operands.into_iter().filter(|operand| operand.is_constant()).flat_map(Value::globals_within)
            {
                program
                    .definition(unit, global)?
                    .into_iter()
                    .for_each(|global| self.address(program, global));
            }
        }
        Ok(())
    }

    fn call(&mut self, program: &Program<'_, 'c>, callee: Symbol<'c>, depth: Depth) -> Result<()> {
        let function = callee.value;
        // The optimizer and the evaluator know the allocator by its names.
        let is_opaque =
            !function.is_function() || function.is_replaceable() || function.name().contains("__rust_");
        let wanted = if is_opaque {
            false
        } else if function.is_local() || self.inlined.contains(&callee) {
            true
        } else if depth == Depth::Whole {
            !function.has(Place::Function, "noreturn")
        } else if function.has(Place::Function, "cold") || program.is_standard(callee) {
            false
        } else {
            program.read_body(callee)?;
            depth == Depth::Deep || function.instructions().len() <= SMALL
        };
        if wanted || self.moved.contains(&callee) {
            self.pending.push((callee, depth));
        } else if function.is_local() {
            self.shared.insert(callee);
        }
        Ok(())
    }

    fn call_any(
        &mut self,
        program: &Program<'_, 'c>,
        targets: IndexSet<Symbol<'c>>,
        depth: Depth,
    ) -> Result<()> {
        for &target in &targets {
            program.read_body(target)?;
            // A call guesses among few targets. The rest become dispatchers, which only llspec's own can.
            if targets.len() > GUESSES && !program.is_standard(target) && is_substantial(target.value) {
                self.moved.insert(target);
            }
            self.targets.insert(target);
            self.shared.insert(target);
            self.pending.push((target, depth));
        }
        Ok(())
    }

    fn address(&mut self, program: &Program<'_, 'c>, global: Symbol<'c>) {
        let value = global.value;
        if program.is_standard(global) && value.is_local() {
            return self.pending.push((global, Depth::Shallow));
        }
        let contents = value.is_variable().then(|| value.initializer()).flatten();
        let contents = contents.filter(|_| value.is_read_only() && !value.is_replaceable());
        let is_copyable = contents.is_some() && !has_identity(value);
        if !is_copyable {
            self.shared.insert(global);
        }
        // The pointers in a `static` must be the program's own, so such a one stays unseen.
        if is_copyable || contents.is_some_and(|contents| contents.globals_within().is_empty()) {
            self.pending.push((global, Depth::Shallow));
        }
    }
}

/// Whether a constant is a `static`, or one points to it. Rust may copy any other into each function.
fn has_identity(constant: Value) -> bool {
    let mut holders = IndexSet::from([constant]);
    let mut next = 0;
    while let Some(&holder) = holders.get_index(next) {
        if holder.is_variable() && holder.unnamed_address() != UnnamedAddress::Global {
            return true;
        }
        holders.extend(holder.users().into_iter().filter(|user| user.is_constant() && !user.is_function()));
        next += 1;
    }
    false
}

/// Whether the program loses little if it can no longer inline the function.
fn is_substantial(function: Value) -> bool {
    let is_out_of_line = |call: &Value| call.intrinsic().is_none() && !call.call_has(Place::Function, "cold");
    let mut earlier = IndexSet::new();
    let has_loop = function.blocks().into_iter().any(|block| {
        earlier.insert(block);
        block.successors().iter().any(|next| earlier.contains(next))
    });
    has_loop || function.calls().iter().any(is_out_of_line) || function.instructions().len() > SMALL
}
