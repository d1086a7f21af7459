//! Carries constants between IR and plain data.

use super::contain::encode;
use super::term::{Address, Blob, Object, Shape, Term};
use crate::llvm::{Layout, ModuleExt, Op, Type, Value};
use indexmap::IndexSet;
use inkwell::module::{Linkage, Module};
use inkwell::values::UnnamedAddress;

/// The globals that terms point to, in the order of their numbers.
pub type Globals<'c> = IndexSet<Value<'c>>;

/// The parts of a struct, array or vector, each with its offset.
fn parts<'c>(layout: Layout, ty: Type<'c>) -> Vec<(usize, Type<'c>)> {
    if ty.is_struct() {
        return (0..)
            .zip(ty.members())
            .map(|(field, part)| (layout.offset(ty, field) as usize, part))
            .collect();
    }
    let count = if ty.is_array() { ty.length() as usize } else { ty.lanes() };
    (0..count).map(|index| (index * layout.size(ty.element()) as usize, ty.element())).collect()
}

/// Whether the type lies in memory as its parts do. A vector of `i1` does not.
pub fn is_plain(layout: Layout, ty: Type) -> bool {
    let packs_bits = ty.is_vector() && layout.bits(ty.element()) != 8 * layout.size(ty.element());
    ty.is_void()
        || ty.is_sized()
            && !ty.is_scalable()
            && !packs_bits
            && ty.members().iter().all(|&part| is_plain(layout, part))
}

pub fn shape(layout: Layout, ty: Type) -> Shape {
    let mut text = format!("{ty:?}");
    // A named struct prints as its definition.
    if let Some((_, body)) = text.split_once(" = type ") {
        text = body.into();
    }
    if ty.is_void() || !is_plain(layout, ty) {
        return Shape::new(&text, 0);
    }
    let last_field = ty.is_struct().then(|| parts(layout, ty).pop()).flatten();
    Shape {
        text,
        size: layout.size(ty) as usize,
        used: last_field
            .map_or(layout.bits(ty).div_ceil(8) as usize, |(at, ty)| at + layout.size(ty) as usize),
        element: (ty.is_array() || ty.is_vector()).then(|| Box::new(shape(layout, ty.element()))),
    }
}

/// A constant as bytes, unless it holds what only the linker can work out.
pub fn read<'c>(module: &Module<'c>, value: Value<'c>, globals: &mut Globals<'c>) -> Option<Blob> {
    let (layout, ty) = (Layout::of(module), value.ty());
    if !value.is_constant() || !is_plain(layout, ty) {
        return None;
    }
    let mut blob = match value.op() {
        _ if value.is_null() || value.is_undefined() => Blob::default(),
        Some(Op::IntToPtr | Op::PtrToInt) if layout.size(ty) == 8 => read(module, value.operand(0), globals)?,
        _ if ty.is_pointer() => {
            let (base, offset) = value.base_and_offset(module);
            base.is_global().then(|| Blob::pointer((Object::Global(globals.insert_full(base).0), offset)))?
        }
        Some(_) => return None,
        None => value.raw_bytes().map(Blob::plain).or_else(|| {
            let mut blob = Blob::default();
            for (index, (at, _)) in parts(layout, ty).into_iter().enumerate() {
                blob.bytes.resize(at, 0);
                blob.append(&read(module, value.element(index)?, globals)?);
            }
            Some(blob)
        })?,
    };
    blob.bytes.resize(layout.size(ty) as usize, 0);
    Some(blob)
}

/// Makes IR constants of terms.
pub struct Writer<'a, 'c> {
    pub module: &'a Module<'c>,
    pub globals: &'a Globals<'c>,
}

impl<'c> Writer<'_, 'c> {
    fn address(&self, (object, offset): Address) -> Option<Value<'c>> {
        let Object::Global(index) = object else { return None };
        Some(self.globals[index].moved_by(offset))
    }

    /// The constant of this type for a term. A pointer into memory is not one.
    pub fn value(&self, ty: Type<'c>, term: &Term) -> Option<Value<'c>> {
        if ty.is_pointer() && term.shape.is_array() {
            self.table(term)
        } else {
            self.typed(ty, term.value.as_ref()?)
        }
    }

    fn typed(&self, ty: Type<'c>, blob: &Blob) -> Option<Value<'c>> {
        let layout = Layout::of(self.module);
        if ty.is_struct() || ty.is_array() || ty.is_vector() {
            let part = |(at, ty)| self.typed(ty, &blob.part(at, layout.size(ty) as usize)?);
            return Some(ty.aggregate(&parts(layout, ty).into_iter().map(part).collect::<Option<Vec<_>>>()?));
        }
        match blob.pointers[..] {
            [] if ty.is_pointer() => Some(ty.integer(64).number(&blob.bytes).as_pointer(ty)),
            [] => Some(ty.number(&blob.bytes)),
            [(0, address)] if ty.is_pointer() => self.address(address),
            [(0, address)] if ty == ty.integer(64) => Some(self.address(address)?.as_integer(ty)),
            _ => None,
        }
    }

    /// A new private constant that holds the term.
    pub fn table(&self, term: &Term) -> Option<Value<'c>> {
        let (blob, context) = (term.value.as_ref()?, self.module.get_context());
        let byte = Type::of(context.i8_type());
        let contents = if blob.pointers.is_empty() {
            // Typed elements are only for the people who read the IR.
            let element = match term.shape.leaf() {
                leaf if leaf.text == "float" => byte.float(),
                leaf if leaf.text == "double" => byte.double(),
                &Shape { size: size @ (2 | 4 | 8), .. } => byte.integer(8 * size as u32),
                _ => byte,
            };
            element.numbers(&blob.bytes)
        } else {
            let (mut fields, mut done) = (Vec::new(), 0);
            for &(at, address) in &blob.pointers {
                fields.extend((at > done).then(|| byte.numbers(&blob.bytes[done..at])));
                fields.push(self.address(address)?);
                done = at + 8;
            }
            fields.extend((blob.bytes.len() > done).then(|| byte.numbers(&blob.bytes[done..])));
            Value::packed(&fields)
        };
        Some(table(self.module, contents))
    }
}

/// A new private constant. Its name comes from its contents, so that [`identity`] holds for it.
pub fn table<'c>(module: &Module<'c>, contents: Value<'c>) -> Value<'c> {
    let mut globals = Globals::new();
    let blob = read(module, contents, &mut globals);
    let names: Vec<_> = globals.into_iter().map(identity).collect();
    let hash = blake3::hash(&encode(&(format!("{:?}", contents.ty()), blob, names)));
    let table = module.new_variable(&format!("table.{:.16}", hash.to_hex()), contents.ty());
    table.set_initializer(Some(contents));
    table.set_read_only(true);
    table.set_linkage(Linkage::Private);
    table.set_unnamed_address(UnnamedAddress::Global);
    table.set_alignment(Layout::of(module).size(contents.ty()).next_power_of_two().min(64) as u32);
    table
}

/// A name that stands for the same function or constant in the input, the base and every variant.
pub fn identity(global: Value) -> String {
    let name = global.name();
    name.split(".llspec.").next().unwrap_or_default().into()
}
