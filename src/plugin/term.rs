//! A call and what replaces it, as plain data. It can cross threads and processes, and be hashed.

use crate::target::Variant;
use serde::{Deserialize, Serialize};

/// The most that one table may hold, in bytes.
pub const TABLE_LIMIT: usize = 64 << 20;

/// An IR type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// As LLVM writes it.
    pub text: String,
    /// The distance between two of them in an array.
    pub size: usize,
    /// The size without the padding at the end.
    pub used: usize,
    /// For an array or a vector.
    pub element: Option<Box<Shape>>,
}

impl Shape {
    pub fn new(text: &str, size: usize) -> Self {
        Self { text: text.into(), size, used: size, element: None }
    }

    pub fn array(self, count: usize) -> Self {
        let array = Self::new(&format!("[{count} x {}]", self.text), count * self.size);
        Self { element: Some(Box::new(self)), ..array }
    }

    /// What is inside all of its arrays and vectors.
    pub fn leaf(&self) -> &Self {
        self.element.as_ref().map_or(self, |element| element.leaf())
    }

    pub fn is_pointer(&self) -> bool {
        self.text == "ptr"
    }

    pub fn is_array(&self) -> bool {
        self.text.starts_with('[')
    }
}

/// What a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Object {
    /// One of [`Request::globals`].
    Global(usize),
    /// One of [`Request::memories`].
    Memory(usize),
}

/// A pointer, as an object and a number of bytes from its start.
pub type Address = (Object, i64);

/// A constant, as it lies in memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    /// Zero where there is a pointer.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Each with its position, in order.
    pub pointers: Vec<(usize, Address)>,
}

impl Blob {
    pub fn plain(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), pointers: Vec::new() }
    }

    pub fn pointer(address: Address) -> Self {
        Self { bytes: vec![0; 8], pointers: vec![(0, address)] }
    }

    pub fn append(&mut self, other: &Self) {
        self.pointers.extend(other.pointers.iter().map(|&(at, address)| (self.bytes.len() + at, address)));
        self.bytes.extend_from_slice(&other.bytes);
    }

    /// Overwrites a part of it, if that is in range and cuts no pointer in two.
    pub fn write(&mut self, start: usize, other: &Self) -> Option<()> {
        let end = start + other.bytes.len();
        self.part(start, other.bytes.len())?;
        self.bytes[start..end].copy_from_slice(&other.bytes);
        let [first, last] = [start, end].map(|edge| self.pointers.partition_point(|&(at, _)| at < edge));
        self.pointers.splice(first..last, other.pointers.iter().map(|&(at, address)| (start + at, address)));
        Some(())
    }

    /// A part of it, if that is in range and cuts no pointer in two.
    pub fn part(&self, start: usize, size: usize) -> Option<Self> {
        let end = start.checked_add(size)?;
        let first = self.pointers.partition_point(|&(at, _)| at + 8 <= start);
        let inside = self.pointers[first..].iter().take_while(|&&(at, _)| at < end);
        let pointers =
            inside.map(|&(at, address)| (at >= start && at + 8 <= end).then(|| (at - start, address)));
        Some(Self { bytes: self.bytes.get(start..end)?.into(), pointers: pointers.collect::<Option<_>>()? })
    }
}

/// An IR value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    pub shape: Shape,
    /// `None` until run time. A pointer always has one, though its memory may be unknown.
    pub value: Option<Blob>,
}

impl Term {
    pub fn new(shape: Shape, value: Blob) -> Self {
        Self { shape, value: Some(value) }
    }

    /// This constant as a value of this type, which may be how C passes or returns it.
    pub fn fit(&self, shape: &Shape) -> Option<Self> {
        let (own, mut value) = (&self.shape, self.value.clone()?);
        if own.text == shape.text || own.is_array() && shape.is_pointer() {
            return Some(self.clone());
        }
        let same_lanes =
            || !shape.text.starts_with('<') || shape.element.is_none() || own.leaf() == shape.leaf();
        let truth = own.text == "i1" && shape.text.starts_with('i');
        value.bytes.resize(shape.size, 0);
        (truth || own.is_array() && [shape.size, shape.used].contains(&own.size) && same_lanes())
            .then(|| Self::new(shape.clone(), value))
    }

    /// Where it points, if it is a pointer into an object.
    pub fn address(&self) -> Option<Address> {
        Some(self.value.as_ref().filter(|_| self.shape.is_pointer())?.pointers.first()?.1)
    }
}

/// What a function takes and returns.
#[derive(Clone, Debug, Serialize)]
pub struct Signature {
    pub parameters: Vec<Shape>,
    /// In memory if there is a [`Self::hidden`] parameter.
    pub result: Shape,
    /// The position of the `sret` parameter.
    pub hidden: Option<usize>,
}

/// A global that a call can reach.
#[derive(Clone, Debug, Serialize)]
pub enum Global {
    /// A function. An argument or the callee has a signature, and can be applied.
    Function(Option<Signature>),
    /// A constant with its value, unless that holds what only the linker can work out.
    Constant { shape: Shape, value: Option<Blob> },
    /// A variable whose value the input does not fix, by name. It may not be touched.
    Variable(String),
}

/// The memory behind a pointer argument, when that is not a constant.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Memory {
    /// Known for a local variable.
    pub shape: Option<Shape>,
    /// What a local variable holds, if every byte is known. Those that were never written are zero.
    pub contents: Option<Blob>,
}

impl Memory {
    /// Room for a result.
    pub fn empty(shape: Shape) -> Self {
        Self {
            contents: (shape.size <= TABLE_LIMIT).then(|| Blob::plain(vec![0; shape.size])),
            shape: Some(shape),
        }
    }
}

/// A call.
#[derive(Clone, Debug, Serialize)]
pub struct Request {
    /// The hidden one for the result is among them.
    pub arguments: Vec<Term>,
    pub signature: Signature,
    pub globals: Vec<Global>,
    pub memories: Vec<Memory>,
    /// For a tactic in a variant.
    pub variant: Option<Variant>,
}

/// A constant to store in one of [`Request::memories`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Store {
    pub memory: usize,
    pub offset: i64,
    pub value: Term,
}

/// A value that exists where the call is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Operand {
    Argument(usize),
    /// Where a pointer is due, an array stands for a table that holds it.
    Constant(Term),
}

/// What takes the place of a call.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Replacement {
    /// The text of a function to inline first, and its arguments.
    pub code: Option<(String, Vec<Operand>)>,
    pub stores: Vec<Store>,
    /// Without one, the result is that of the code, or there is none.
    pub result: Option<Operand>,
}

/// What a step or an evaluation comes to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    Replace(Replacement),
    /// The call stays.
    Decline,
    /// An error, worded to follow the name of the step or function.
    Refuse {
        message: String,
        help: Option<String>,
    },
}

impl Reply {
    pub fn constant(term: Term) -> Self {
        Self::Replace(Replacement { result: Some(Operand::Constant(term)), ..Replacement::default() })
    }

    /// Whether it holds the number of one of [`Request::globals`].
    pub fn names_global(&self) -> bool {
        let Self::Replace(Replacement { code, stores, result }) = self else { return false };
        let operands = code.iter().flat_map(|(_, operands)| operands).chain(result);
        let constants = operands
            .filter_map(|operand| if let Operand::Constant(term) = operand { Some(term) } else { None });
        let blobs = constants.chain(stores.iter().map(|store| &store.value)).flat_map(|term| &term.value);
        blobs.flat_map(|blob| &blob.pointers).any(|(_, (object, _))| matches!(object, Object::Global(_)))
    }

    pub fn refuse(message: impl Into<String>, help: Option<&str>) -> Self {
        Self::Refuse { message: message.into(), help: help.map(Into::into) }
    }
}
