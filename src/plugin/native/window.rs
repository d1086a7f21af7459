//! Stands in for the memory behind an argument, and knows which of its bytes have a value.

use crate::plugin::term::{Address, Memory, Object, TABLE_LIMIT};
use std::ops::Range;

/// A made-up address is a tag, an object's number in 24 bits, and 32 bits with the object's start in the middle.
const FORBIDDEN: u64 = 0x59;
const WINDOW: u64 = 0x5a;
const MIDDLE: i64 = 1 << 31;
/// How far before a pointer to unknown memory a function may write.
const BEFORE: usize = 1 << 20;

fn made_up(tag: u64, index: usize) -> u64 {
    tag << 56 | (index as u64) << 32 | MIDDLE as u64
}

/// The address of a variable that may not be touched.
pub fn forbidden(global: usize) -> u64 {
    made_up(FORBIDDEN, global)
}

/// The address of a memory, which differs between the two images.
pub fn start(memory: usize, image: usize) -> u64 {
    made_up(WINDOW + image as u64, memory)
}

/// What a made-up address would point to.
pub fn decode(address: u64, image: usize) -> Option<Address> {
    let (index, offset) = ((address >> 32) as usize & 0xff_ffff, i64::from(address as u32) - MIDDLE);
    match address >> 56 {
        FORBIDDEN => Some((Object::Global(index), offset)),
        tag => (tag == WINDOW + image as u64).then_some((Object::Memory(index), offset)),
    }
}

pub struct Window {
    bytes: Vec<u8>,
    /// For each byte, whether it has been written. Memory whose contents are known needs none.
    valid: Option<Vec<bool>>,
    /// Where the object starts in the bytes.
    origin: usize,
    /// From the first byte written to the last.
    written: Range<usize>,
    /// The size of the first small store, as a guess at the table's element.
    pub unit: Option<usize>,
    /// Whether it is a variable, whose address is neither null nor that of anything else.
    pub is_variable: bool,
}

impl Window {
    /// `contents` are the memory's, with their pointers filled in.
    pub fn new(memory: &Memory, contents: Option<Vec<u8>>) -> Self {
        let origin = if memory.shape.is_some() { 0 } else { BEFORE };
        let size = origin + memory.shape.as_ref().map_or(TABLE_LIMIT, |shape| shape.size.min(TABLE_LIMIT));
        Self {
            valid: contents.is_none().then(|| vec![false; size]),
            bytes: contents.unwrap_or_else(|| vec![0; size]),
            origin,
            written: Range { start: usize::MAX, end: 0 },
            unit: None,
            is_variable: memory.shape.is_some(),
        }
    }

    /// The bytes of an access, if it is in bounds.
    pub fn range(&self, offset: i64, size: u64) -> Option<Range<usize>> {
        let start = self.origin.checked_add_signed(offset as isize)?;
        Some(start..start.checked_add(size as usize).filter(|&end| end <= self.bytes.len())?)
    }

    /// Where to read, if the bytes have values.
    pub fn read(&mut self, range: Range<usize>) -> Option<*mut u8> {
        let known = self.valid.as_ref().is_none_or(|valid| !valid[range.clone()].contains(&false));
        known.then(|| self.bytes.as_mut_ptr().wrapping_add(range.start))
    }

    /// Where to write.
    pub fn write(&mut self, range: Range<usize>) -> *mut u8 {
        if let Some(valid) = &mut self.valid {
            valid[range.clone()].fill(true);
        }
        self.unit = self.unit.or(Some(range.len()).filter(|size| [1, 2, 4, 8].contains(size)));
        self.written = self.written.start.min(range.start)..self.written.end.max(range.end);
        self.bytes.as_mut_ptr().wrapping_add(range.start)
    }

    /// The runs of bytes to store, each with its offset. Known bytes between two writes are stored again.
    pub fn changes(&self) -> Vec<(i64, &[u8])> {
        let mut runs = Vec::new();
        let mut start = self.written.start;
        while start < self.written.end {
            let valid = self.valid.as_ref().map(|valid| &valid[start..self.written.end]);
            let written = valid.is_none_or(|valid| valid[0]);
            let length = valid.and_then(|valid| valid.iter().position(|&byte| byte != written));
            let end = length.map_or(self.written.end, |length| start + length);
            runs.extend(written.then(|| (start as i64 - self.origin as i64, &self.bytes[start..end])));
            start = end;
        }
        runs
    }
}
