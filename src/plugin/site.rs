//! Reads a call: its arguments, and what is known of the memory behind them.

use super::constant::{self, Globals};
use super::term::{Blob, Memory, Object, Shape, Signature, TABLE_LIMIT, Term};
use crate::llvm::{Layout, Op, Place, Type, Value};
use inkwell::module::Module;
use itertools::Itertools;
use std::iter;

/// How many instructions back to look for the contents of a local variable.
const LOOK_BACK: usize = 4096;

/// A call, with the IR values that its terms stand for.
pub struct Site<'a, 'c> {
    pub module: &'a Module<'c>,
    pub call: Value<'c>,
    pub arguments: Vec<Term>,
    pub globals: Globals<'c>,
    pub memories: Vec<Memory>,
    /// Where each of the memories starts.
    pub bases: Vec<Value<'c>>,
}

/// The signature of a function, or the one that a call uses.
pub fn signature(layout: Layout, value: Value) -> Signature {
    let ty = if value.is_call() { value.called_type() } else { value.value_type() };
    let in_memory = |position| Some((position, value.type_attribute(Place::Parameter(position), "sret")?));
    let hidden = (0..ty.parameters().len()).find_map(in_memory);
    Signature {
        parameters: ty.parameters().into_iter().map(|ty| constant::shape(layout, ty)).collect(),
        result: constant::shape(layout, hidden.map_or(ty.result(), |(_, ty)| ty)),
        hidden: hidden.map(|(position, _)| position),
    }
}

/// Whether the input fixes the body of this function, or the value of this variable.
pub fn is_fixed(global: Value) -> bool {
    let constant =
        || global.is_read_only() && !global.is_externally_initialized() && !global.is_thread_local();
    !global.is_declaration()
        && !global.is_replaceable()
        && (global.is_function() || global.is_variable() && constant())
}

impl<'a, 'c> Site<'a, 'c> {
    pub fn read(module: &'a Module<'c>, call: Value<'c>, values: &[Value<'c>]) -> Self {
        let (arguments, memories, bases) = Default::default();
        let mut site = Self { module, call, arguments, globals: Globals::new(), memories, bases };
        for (position, &argument) in values.iter().enumerate() {
            let value = match call.type_attribute(Place::Parameter(position), "sret") {
                Some(ty) => Some(site.result_memory(argument, ty)),
                None if argument.ty() == argument.ty().pointer() => Some(site.pointer(argument)),
                None => constant::read(module, argument, &mut site.globals),
            };
            site.arguments.push(Term { shape: site.shape(argument.ty()), value });
        }
        site
    }

    fn shape(&self, ty: Type) -> Shape {
        constant::shape(Layout::of(self.module), ty)
    }

    fn add(&mut self, base: Value<'c>, memory: Memory) -> usize {
        self.bases.push(base);
        self.memories.push(memory);
        self.bases.len() - 1
    }

    fn result_memory(&mut self, pointer: Value<'c>, ty: Type) -> Blob {
        Blob::pointer((Object::Memory(self.add(pointer, Memory::empty(self.shape(ty)))), 0))
    }

    fn pointer(&mut self, pointer: Value<'c>) -> Blob {
        let (base, offset) = pointer.base_and_offset(self.module);
        if pointer.is_null() {
            return Blob::plain([0; 8]);
        }
        if base.is_function() || base.is_global() && is_fixed(base) {
            return Blob::pointer((Object::Global(self.globals.insert_full(base).0), offset));
        }
        let index = self.bases.iter().position(|&known| known == base).unwrap_or_else(|| {
            let memory = if base.is_alloca() { self.local(base) } else { Memory::default() };
            self.add(base, memory)
        });
        Blob::pointer((Object::Memory(index), offset))
    }

    fn local(&mut self, variable: Value<'c>) -> Memory {
        let element = self.shape(variable.allocated_type());
        let shape = match variable.operand(0).unsigned() {
            Some(1) => Some(element),
            Some(count) if count <= TABLE_LIMIT as u64 => Some(element.array(count as usize)),
            _ => None,
        };
        let size = shape.as_ref().map(|shape| shape.size).filter(|&size| size <= TABLE_LIMIT);
        Memory { contents: size.and_then(|size| self.contents(variable, size)), shape }
    }

    /// What the straight line of code before the call leaves in a local variable, if that is all constant.
    fn contents(&mut self, variable: Value<'c>, size: usize) -> Option<Blob> {
        let before = |instruction: &Value<'c>| {
            let only_predecessor = || instruction.block().predecessors().into_iter().exactly_one().ok();
            instruction.previous().or_else(|| Some(only_predecessor()?.terminator()))
        };
        let (mut earlier, mut stores) =
            (iter::successors(before(&self.call), before).take(LOOK_BACK), Vec::new());
        // The bytes that the stores so far do not cover.
        let (mut missing, mut covered) = (size, vec![false; size]);
        while missing > 0 {
            let instruction = earlier.next()?;
            let starts = instruction.calls_intrinsic(&["llvm.lifetime.start"])
                && instruction.arguments().contains(&variable);
            if instruction == variable || starts {
                break;
            }
            if !instruction.has_side_effects()
                || instruction.calls_intrinsic(&["llvm.lifetime", "llvm.stacksave"])
            {
                continue;
            }
            let to = destination(instruction)?;
            if !are_distinct(to.origin(), variable) {
                let (base, offset) = to.base_and_offset(self.module);
                let start = usize::try_from(offset).ok().filter(|_| base == variable)?;
                let blob = self.stored(instruction)?;
                for byte in covered.get_mut(start..start + blob.bytes.len())? {
                    missing -= usize::from(!std::mem::replace(byte, true));
                }
                stores.push((start, blob));
            }
        }
        let mut contents = Blob::plain(vec![0; size]);
        stores.iter().rev().try_for_each(|(start, blob)| contents.write(*start, blob))?;
        Some(contents)
    }

    /// The constant that a store, `memset` or `memcpy` writes.
    fn stored(&mut self, write: Value<'c>) -> Option<Blob> {
        if write.is_store() {
            let blob = constant::read(self.module, write.operand(0), &mut self.globals)?;
            return blob.part(0, Layout::of(self.module).bits(write.accessed_type()).div_ceil(8) as usize);
        }
        let (from, size) = (write.operand(1), write.operand(2).unsigned()? as usize);
        if !from.ty().is_pointer() {
            return from
                .unsigned()
                .filter(|_| size <= TABLE_LIMIT)
                .map(|byte| Blob::plain(vec![byte as u8; size]));
        }
        let (base, offset) = from.base_and_offset(self.module);
        let contents = (base.is_variable() && is_fixed(base)).then(|| base.initializer())??;
        constant::read(self.module, contents, &mut self.globals)?.part(offset.try_into().ok()?, size)
    }

    /// Whether two of the memories may be the same at run time, and a write to one show in the other.
    pub fn may_overlap(&self) -> bool {
        let promised = |position| {
            ["noalias", "sret", "byval"]
                .iter()
                .any(|name| self.call.call_has(Place::Parameter(position), name))
        };
        let shared =
            self.arguments.iter().enumerate().filter_map(|(position, term)| match term.address()? {
                (Object::Memory(index), _) if !promised(position) => Some(self.bases[index]),
                _ => None,
            });
        shared
            .unique()
            .collect_vec()
            .iter()
            .array_combinations()
            .any(|[a, b]| !are_distinct(a.origin(), b.origin()))
    }
}

/// Where a store, `memset` or `memcpy` writes.
fn destination(write: Value) -> Option<Value> {
    match write.op()? {
        Op::Store if write.is_simple_access() => Some(write.pointer()),
        _ => write
            .calls_intrinsic(&["llvm.memset.p", "llvm.memcpy.p", "llvm.memmove.p"])
            .then(|| write.operand(0)),
    }
}

/// Whether pointers that are derived from these two never point to the same memory.
fn are_distinct<'c>(a: Value<'c>, b: Value<'c>) -> bool {
    let own = |value: Value| value.is_alloca() || value.is_variable() && !value.is_declaration();
    let older = |value: Value| value.is_argument() || value.is_global();
    a != b && (own(a) && own(b) || a.is_alloca() && older(b) || b.is_alloca() && older(a))
}
