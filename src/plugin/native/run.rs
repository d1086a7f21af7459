//! Runs a compiled function, in the child process.

use super::Program;
use super::hooks::{self, PURE, with};
use super::window::{self, Window};
use crate::llvm::dynamic::child::{self, Limits};
use crate::plugin::contain::answer;
use crate::plugin::term::*;
use itertools::Itertools;

/// Past this many separate stores, the call is the shorter code.
const STORE_LIMIT: usize = 4096;

/// One call of a compiled function.
struct Run<'a> {
    program: &'a Program,
    function: usize,
    arguments: &'a [Term],
    result: &'a Shape,
    globals: &'a [Global],
    memories: &'a [Memory],
}

/// A run's result, then what it stored, each with the memory and the offset.
type Effects = Vec<(Option<(usize, i64)>, Term)>;

impl Program {
    /// Evaluates a call to an `eval` function.
    pub fn evaluate(&self, function: usize, request: &Request, limits: Limits) -> Reply {
        hooks::begin("", &self.stops, &request.globals, limits);
        let Request { arguments, signature, globals, memories, .. } = request;
        let result = if signature.hidden.is_some() { &Shape::default() } else { &signature.result };
        let mut replacement = Replacement::default();
        for (place, value) in
            (Run { program: self, function, arguments, result, globals, memories }).effects()
        {
            match place {
                Some((memory, offset)) => replacement.stores.push(Store { memory, offset, value }),
                None => replacement.result = Some(Operand::Constant(value)),
            }
        }
        if replacement.stores.len() > STORE_LIMIT { Reply::Decline } else { Reply::Replace(replacement) }
    }

    /// Applies a function for a step. An array that is passed for a pointer gets memory of its own.
    pub fn apply(
        &self,
        function: usize,
        signature: &Signature,
        mut arguments: Vec<Term>,
        request: &Request,
        limits: Limits,
    ) -> Option<Term> {
        hooks::begin("is passed a function that ", &self.stops, &request.globals, limits);
        let mut memories = Vec::new();
        let mut place = |memory| {
            memories.push(memory);
            Term::new(Shape::new("ptr", 8), Blob::pointer((Object::Memory(memories.len() - 1), 0)))
        };
        if let Some(position) = signature.hidden {
            arguments.insert(position, Term::new(signature.result.clone(), Blob::default()));
        }
        for (position, (argument, parameter)) in arguments.iter_mut().zip(&signature.parameters).enumerate() {
            if Some(position) == signature.hidden {
                *argument = place(Memory::empty(signature.result.clone()));
            } else if parameter.is_pointer() && argument.shape.is_array() {
                *argument =
                    place(Memory { shape: Some(argument.shape.clone()), contents: argument.value.take() });
            } else if let Some((Object::Memory(index), offset)) = argument.address() {
                *argument = place(request.memories[index].clone());
                argument.value.iter_mut().for_each(|pointer| pointer.pointers[0].1.1 = offset);
            }
        }
        let hidden = signature.hidden.and_then(|position| arguments[position].address());
        let result = if hidden.is_some() { &Shape::default() } else { &signature.result };
        let run = Run {
            program: self,
            function,
            arguments: &arguments,
            result,
            globals: &request.globals,
            memories: &memories,
        };
        let mut value = Blob::plain(vec![0; signature.result.size]);
        for (place, term) in run.effects() {
            let blob = term.value.expect("an effect is a constant");
            let in_result = place.is_none_or(|(memory, _)| hidden == Some((Object::Memory(memory), 0)));
            // Only the call itself can have such an effect, or give such a pointer.
            if !in_result || blob.pointers.iter().any(|(_, (object, _))| matches!(object, Object::Memory(_)))
            {
                answer(Reply::Decline);
            }
            value.write(place.map_or(0, |(_, offset)| offset as usize), &blob);
        }
        (signature.result.size > 0).then(|| Term::new(signature.result.clone(), value))
    }
}

impl Run<'_> {
    fn effects(&self) -> Effects {
        let mut effects = self.once(0);
        // Bytes that look like an address are one if they move with their object, and a number if they stay.
        let (mut moved, high_halves) = (None, self.high_halves());
        for (index, (_, term)) in effects.iter_mut().enumerate() {
            let (is_pointer, blob) = (term.shape.is_pointer(), term.value.as_mut().expect("a constant"));
            let mut at = 0;
            while let Some(skipped) = blob.bytes[at..].windows(8).position(|word| {
                is_pointer || high_halves.iter().any(|half| half[3] == word[7] && half[..] == word[4..])
            }) {
                at += skipped;
                let word = |bytes: &[u8]| Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
                let address = self.locate(word(&blob.bytes).expect("in range"), 0).filter(|&address| {
                    let mut there = || {
                        word(&moved.get_or_insert_with(|| self.once(1)).get(index)?.1.value.as_ref()?.bytes)
                    };
                    is_pointer || there().and_then(|word| self.locate(word, 1)) == Some(address)
                });
                match address {
                    // Its made-up address does not move, so this may be a number after all.
                    Some((Object::Global(global), _))
                        if !is_pointer && matches!(self.globals[global], Global::Variable(_)) =>
                    {
                        answer(Reply::Decline)
                    }
                    Some(address) => drop(blob.write(at, &Blob::pointer(address))),
                    None if is_pointer
                        && word(&blob.bytes).is_some_and(|word| word > hooks::NOWHERE && word < 1 << 63) =>
                    {
                        with(|state| state.refuse("returns a pointer that means nothing at run time", PURE))
                    }
                    None => {}
                }
                at += if address.is_some() { 8 } else { 1 };
            }
        }
        effects
    }

    /// The effects of a run in one image, as bare bytes.
    fn once(&self, image: usize) -> Effects {
        let addresses = &self.program.images[image].addresses;
        let place = |blob: &Blob| {
            let mut bytes = blob.bytes.clone();
            for &(at, (object, offset)) in &blob.pointers {
                let start = match object {
                    Object::Global(index) => addresses[index],
                    Object::Memory(index) => window::start(index, image),
                };
                bytes[at..at + 8].copy_from_slice(&start.wrapping_add_signed(offset).to_le_bytes());
            }
            bytes
        };
        let input: Vec<u8> =
            self.arguments.iter().flat_map(|term| term.value.iter().flat_map(place)).collect();
        let windows = self
            .memories
            .iter()
            .map(|memory| Window::new(memory, memory.contents.as_ref().map(place)))
            .collect();
        with(|state| (state.image, state.windows) = (image, windows));
        let mut output = vec![0; self.result.size];
        let errno = child::errno_after(|| {
            self.program.images[image].call(self.program.thunks[&self.function], &input, &mut output)
        });
        with(|state| {
            if state.blocks != 0 {
                state.refuse(
                    "returns without freeing its memory",
                    "return an array or a struct, or fill a table that is passed in",
                );
            }
            // The program could look at `errno` after a domain or range error.
            if matches!(errno.raw_os_error(), Some(libc::EDOM | libc::ERANGE)) {
                answer(Reply::Decline);
            }
            let mut effects = Vec::from_iter(
                (!output.is_empty()).then(|| (None, Term::new(self.result.clone(), Blob::plain(output)))),
            );
            for (memory, window) in state.windows.iter().enumerate() {
                for (offset, bytes) in window.changes() {
                    let declared = self.memories[memory]
                        .shape
                        .as_ref()
                        .map(Shape::leaf)
                        .filter(|leaf| leaf.size <= 8)
                        .cloned();
                    let element = declared.or(window.unit.map(|size| Shape::new("", size)));
                    let element = element
                        .filter(|element| bytes.len().checked_rem(element.size) == Some(0))
                        .unwrap_or(Shape::new("i8", 1));
                    let count = bytes.len() / element.size;
                    effects
                        .push((Some((memory, offset)), Term::new(element.array(count), Blob::plain(bytes))));
                }
            }
            effects
        })
    }

    /// The high halves that an address in the first run can have. Nearly no number has one.
    fn high_halves(&self) -> Vec<[u8; 4]> {
        let addresses = self.globals.iter().zip(&self.program.images[0].addresses);
        let globals = addresses.flat_map(|(global, &start)| [start, start + size(global)]);
        let memories = (0..self.memories.len()).map(|index| window::start(index, 0));
        globals.chain(memories).map(|address| ((address >> 32) as u32).to_le_bytes()).unique().collect()
    }

    /// What a word points to, if it is an address in this image.
    fn locate(&self, word: u64, image: usize) -> Option<Address> {
        let addresses = &self.program.images[image].addresses;
        if let Some((object, offset)) = window::decode(word, image) {
            let exists = match object {
                Object::Global(index) => matches!(self.globals.get(index), Some(Global::Variable(_))),
                Object::Memory(index) => index < self.memories.len(),
            };
            return exists.then_some((object, offset));
        }
        self.globals.iter().zip(addresses).enumerate().find_map(|(index, (global, &start))| {
            (word.checked_sub(start)? <= size(global)).then(|| (Object::Global(index), (word - start) as i64))
        })
    }
}

/// How far past its start a pointer into a global can be.
fn size(global: &Global) -> u64 {
    if let Global::Constant { shape, .. } = global { shape.size as u64 } else { 0 }
}
