//! One run of a plugin's step, in the child process: the terms that it sees and makes.

use super::Compiled;
use super::contain::answer;
use super::queries::Facts;
use super::replace::TACTIC;
use super::term::*;
use crate::llvm::dynamic::abi::{self, Bytes, Handle};
use crate::llvm::dynamic::child::Limits;
use crate::llvm::dynamic::library::{self, Host};
use itertools::Itertools;
use std::path::Path;

/// Runs a plugin's step, by its position. The process ends with it, so what the plugin sees is never freed.
pub fn run(
    library: &Path,
    index: usize,
    request: &Request,
    program: Option<Compiled>,
    limits: Limits,
) -> Reply {
    let Some(step) = library::open(library).ok().and_then(|steps| steps.into_iter().nth(index)) else {
        return Reply::refuse("is gone from the plugin", None);
    };
    let request: &Request = Box::leak(Box::new(request.clone()));
    let tactic = step.kind == abi::TACTIC;
    let facts = if tactic {
        Facts::of(request.variant.as_ref())
    } else {
        Facts { name: "", lanes: 0, vector_bits: 0, features: Vec::new() }
    };
    let features = facts.features.join(",");
    let call = abi::Call {
        ty: Bytes::new(&request.signature.result.text),
        variant: Bytes::new(facts.name),
        features: Bytes::new(&features),
        lanes: facts.lanes,
        vector_bits: facts.vector_bits,
    };
    let positions: Vec<_> =
        (0..request.arguments.len()).filter(|&at| Some(at) != request.signature.hidden).collect();
    let terms = positions.iter().map(|&at| &request.arguments[at]).collect();
    step.run(
        Session { request, program, limits, tactic, positions, terms, stores: Vec::new(), lines: Vec::new() },
        &call,
    )
}

struct Session {
    request: &'static Request,
    program: Option<Compiled>,
    limits: Limits,
    tactic: bool,
    /// Where each of the step's arguments is among the call's.
    positions: Vec<usize>,
    terms: Vec<&'static Term>,
    stores: Vec<Store>,
    lines: Vec<String>,
}

fn refuse(message: impl Into<String>) -> ! {
    answer(Reply::refuse(message, None))
}

impl Session {
    fn term(&self, handle: Handle) -> &'static Term {
        self.terms.get(handle as usize).unwrap_or_else(|| refuse("uses a term that has no value"))
    }

    fn add(&mut self, term: Term) -> Handle {
        self.terms.push(Box::leak(Box::new(term)));
        self.terms.len() as Handle - 1
    }

    /// The value of a term. Without one, the step cannot go on.
    fn constant(&self, handle: Handle) -> &'static Blob {
        self.term(handle).value.as_ref().unwrap_or_else(|| answer(Reply::Decline))
    }

    fn operand(&self, handle: Handle) -> Option<Operand> {
        let argument = self.positions.get(handle as usize).copied().map(Operand::Argument);
        argument.or_else(|| {
            self.term(handle).value.as_ref().map(|_| Operand::Constant(self.term(handle).clone()))
        })
    }

    /// The object that a pointer points into, if all of it is known, and the pointer's place in it.
    fn pointee(&self, pointer: &Term) -> Option<(&'static Shape, &'static Blob, usize)> {
        let (object, offset) = pointer.address()?;
        let (shape, contents) = match object {
            Object::Global(index) => match &self.request.globals[index] {
                Global::Constant { shape, value } => (shape, value.as_ref()?),
                _ => return None,
            },
            Object::Memory(index) => {
                let memory = &self.request.memories[index];
                (memory.shape.as_ref()?, memory.contents.as_ref()?)
            }
        };
        Some((shape, contents, usize::try_from(offset).ok().filter(|&offset| offset <= shape.size)?))
    }

    fn signature(&self, function: &Term) -> Option<(usize, &'static Signature)> {
        let (Object::Global(index), 0) = function.address()? else { return None };
        let Global::Function(signature) = &self.request.globals[index] else { return None };
        Some((index, signature.as_ref()?))
    }

    fn store(&mut self, pointer: &Term, value: Term) {
        let Some((Object::Memory(memory), offset)) = pointer.address() else {
            refuse("fills an argument that does not point to writable memory")
        };
        let size = value.shape.size as i64;
        if let Some(room) =
            self.request.memories[memory].shape.as_ref().map(|shape| shape.size as i64 - offset)
            && (size > room || offset < 0)
        {
            refuse(format!("fills {size} bytes of an array that has room for {room}"));
        }
        self.stores.extend((size > 0).then_some(Store { memory, offset, value }));
    }

    /// The tactic's lines as a function, whose parameters are the terms that they use but do not define.
    fn code(&self, result: Option<Handle>) -> (String, Vec<Operand>) {
        let body = self.lines.join("\n");
        let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<Handle>().ok();
        let used = body
            .split("%t")
            .skip(1)
            .filter_map(number)
            .filter(|&handle| (handle as usize) < self.terms.len());
        let typed = |handle| format!("{} %t{handle}", self.term(handle).shape.text);
        let (parameters, operands): (Vec<_>, _) =
            used.unique().filter_map(|handle| Some((typed(handle), self.operand(handle)?))).unzip();
        let (ty, value) =
            result.map_or(("void", "void".into()), |handle| (&self.term(handle).shape.text, typed(handle)));
        (
            format!("define {ty} @{TACTIC}({}) {{\nentry:\n{body}\nret {value}\n}}", parameters.join(", ")),
            operands,
        )
    }
}

impl Host for Session {
    fn view(&mut self, handle: Handle) -> (u32, &'static str, &'static [u8]) {
        if handle == abi::VOID {
            return (abi::VALUE, "void", &[]);
        }
        let term = self.term(handle);
        let (kind, bytes): (_, &[u8]) = match (self.pointee(term), &term.value) {
            _ if self.signature(term).is_some() => (abi::FUNCTION, &[]),
            // The bytes of a pointer are not known until the program is linked.
            (Some((_, contents, at)), _) if contents.pointers.iter().all(|pointer| pointer.0 < at) => {
                (abi::DATA, &contents.bytes[at..])
            }
            (None, Some(value)) if value.pointers.is_empty() && !term.shape.is_pointer() => {
                (abi::VALUE, &value.bytes[..term.shape.used])
            }
            _ => (abi::UNKNOWN, &[]),
        };
        (kind, &term.shape.text, bytes)
    }

    fn element(&mut self, handle: Handle, index: usize) -> Handle {
        let term = self.term(handle);
        let find = || {
            let (shape, contents, start) =
                self.pointee(term).or_else(|| Some((&term.shape, term.value.as_ref()?, 0)))?;
            let element =
                shape.element.as_deref().filter(|element| element.size > 0 && start % element.size == 0)?;
            let at = index.checked_mul(element.size)?.checked_add(start).filter(|&at| at < shape.used)?;
            Some(Term::new(element.clone(), contents.part(at, element.size)?))
        };
        find().map_or(abi::NONE, |element| self.add(element))
    }

    fn scalar(&mut self, ty: &str, bytes: &[u8]) -> Handle {
        match (ty, bytes.len()) {
            ("i1" | "i8", 1)
            | ("i16" | "half", 2)
            | ("i32" | "float", 4)
            | ("i64" | "double", 8)
            | ("i128", 16) => self.add(Term::new(Shape::new(ty, bytes.len()), Blob::plain(bytes))),
            (_, size) => {
                refuse(format!("makes a constant `{ty}` of {size} bytes, and there is no such thing"))
            }
        }
    }

    fn array(&mut self, elements: &[Handle]) -> Handle {
        let shape = elements.first().map_or(Shape::new("i8", 1), |&first| self.term(first).shape.clone());
        if shape.used != shape.size {
            refuse(format!(
                "makes an array of `{}`, whose size in the source may be anything from {} to {}",
                shape.text, shape.used, shape.size
            ));
        }
        if shape.size * elements.len() > TABLE_LIMIT {
            refuse(format!("makes a table of more than {} MiB", TABLE_LIMIT >> 20));
        }
        let mut contents = Blob::default();
        for &element in elements {
            let other = &self.term(element).shape;
            if other.text != shape.text {
                refuse(format!("makes an array of both `{}` and `{}`", shape.text, other.text));
            }
            contents.append(self.constant(element));
        }
        self.add(Term::new(shape.array(elements.len()), contents))
    }

    fn apply(&mut self, function: Handle, arguments: &[Handle]) -> Handle {
        let Some((index, signature)) = self.signature(self.term(function)) else {
            self.fail(function, "a function")
        };
        let place = function + 1;
        let parameters =
            (0..).zip(&signature.parameters).filter(|&(at, _)| Some(at) != signature.hidden).collect_vec();
        if parameters.len() != arguments.len() {
            let (passed, taken) = (arguments.len(), parameters.len());
            refuse(format!("passes {passed} values to argument {place}, a function that takes {taken}"));
        }
        let fitted = arguments.iter().zip(parameters).map(|(&handle, (_, shape))| {
            self.constant(handle);
            self.term(handle).fit(shape).unwrap_or_else(|| {
                let own = &self.term(handle).shape.text;
                refuse(format!(
                    "passes `{own}` to argument {place}, a function that takes `{}` there",
                    shape.text
                ))
            })
        });
        match self.program.as_deref().expect("an argument with a signature is compiled") {
            Ok(program) => {
                let result = program.apply(index, signature, fitted.collect(), self.request, self.limits);
                result.map_or(abi::VOID, |mut result| {
                    // AArch64 returns any struct of 9 to 16 bytes as this.
                    if result.shape.text == "[2 x i64]" {
                        result.shape.used = 9;
                    }
                    self.add(result)
                })
            }
            Err(problem) => refuse(format!("is passed a function that {problem}")),
        }
    }

    fn fill(&mut self, pointer: Handle, constant: Handle) {
        if !self.term(pointer).shape.is_pointer() {
            self.fail(pointer, "a pointer to fill");
        }
        self.constant(pointer);
        self.constant(constant);
        self.store(self.term(pointer), self.term(constant).clone());
    }

    fn variable(&mut self, ty: &str) -> Handle {
        self.add(Term { shape: Shape::new(ty, 0), value: None })
    }

    fn emit(&mut self, line: &str) {
        if !self.tactic {
            refuse("builds IR, which only a tactic may do");
        }
        self.lines.push(line.into());
    }

    fn fail(&mut self, handle: Handle, message: &str) -> ! {
        let ty = if handle < abi::VOID { &self.term(handle).shape.text } else { "void" };
        match handle {
            abi::NONE => refuse(message),
            _ if (handle as usize) < self.positions.len() => {
                refuse(format!("expects argument {} to be {message}, but the call passes `{ty}`", handle + 1))
            }
            _ => refuse(format!(
                "expects the function that it is passed to return {message}, but that returns `{ty}`"
            )),
        }
    }

    fn finish(&mut self, handle: Handle) -> ! {
        if handle == abi::NONE {
            answer(Reply::Decline);
        }
        let Signature { result: due, hidden, .. } = &self.request.signature;
        let mismatch =
            |ty: &str| -> ! { refuse(format!("returns `{ty}`, but the call expects `{}`", due.text)) };
        let (mut result, mut built) = (None, None);
        match ((handle != abi::VOID).then(|| self.term(handle)), hidden) {
            (None, None) if due.text == "void" => {}
            (None, _) => mismatch("void"),
            (Some(term @ Term { value: Some(_), .. }), Some(hidden)) => {
                let value = term.fit(due).unwrap_or_else(|| mismatch(&term.shape.text));
                self.store(&self.request.arguments[*hidden], value);
            }
            (Some(term), None) if term.shape.text == due.text => {
                result = self.operand(handle);
                built = result.is_none().then_some(handle);
            }
            (Some(term), None) => {
                result = Some(Operand::Constant(term.fit(due).unwrap_or_else(|| mismatch(&term.shape.text))))
            }
            (Some(term), Some(hidden)) => {
                if term.shape.text != due.text {
                    mismatch(&term.shape.text);
                }
                let pointer = self.add(self.request.arguments[*hidden].clone());
                self.lines.push(format!("store {} %t{handle}, ptr %t{pointer}, align 1", due.text));
            }
        }
        let code = (!self.lines.is_empty() || built.is_some()).then(|| self.code(built));
        answer(Reply::Replace(Replacement { code, stores: std::mem::take(&mut self.stores), result }))
    }
}
