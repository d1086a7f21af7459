//! llspec's own tactics, which answer questions about the variant.

use super::Registry;
use super::term::{Blob, Global, Object, Reply, Request, Shape, Term};
use crate::diagnostic::Result;
use crate::llvm::subtarget::Tables;
use crate::target::Variant;
use std::sync::LazyLock;

type Query = fn(&Request) -> Reply;

/// Each with its arity. Generic code gets the answers of the fallbacks in `llspec_query.h`.
const QUERIES: [(&str, usize, Query); 4] = [
    ("llspec_has_feature", 1, has_feature),
    ("llspec_variant_name", 0, variant_name),
    ("llspec_variant_lanes", 0, |request| number(request, Facts::of(request.variant.as_ref()).lanes)),
    ("llspec_vector_bits", 0, |request| number(request, Facts::of(request.variant.as_ref()).vector_bits)),
];

/// What a tactic sees of a variant, or of generic code.
pub struct Facts<'a> {
    pub name: &'a str,
    pub lanes: u32,
    pub vector_bits: u32,
    pub features: Vec<&'a str>,
}

impl<'a> Facts<'a> {
    pub fn of(variant: Option<&'a Variant>) -> Self {
        Self {
            name: variant.map_or("generic", |variant| &variant.name),
            lanes: variant.map_or(1, |variant| variant.lanes),
            vector_bits: variant.map_or(128, |variant| variant.target.width),
            features: variant
                .iter()
                .flat_map(|variant| &variant.target.features)
                .map(String::as_str)
                .collect(),
        }
    }
}

pub fn register(registry: &mut Registry) -> Result<()> {
    QUERIES.into_iter().try_for_each(|(name, arity, query)| {
        registry.register_tactic(name, arity, None, move |request, _| query(request))
    })
}

pub fn is_query(name: &str) -> bool {
    QUERIES.iter().any(|query| query.0 == name)
}

fn misdeclared() -> Reply {
    Reply::refuse("is declared with the wrong type", Some("take the declaration from llspec.h"))
}

fn number(request: &Request, value: u32) -> Reply {
    match request.signature.result.text.as_str() {
        "i32" => Reply::constant(Term::new(Shape::new("i32", 4), Blob::plain(value.to_le_bytes()))),
        _ => misdeclared(),
    }
}

fn variant_name(request: &Request) -> Reply {
    if !request.signature.result.is_pointer() {
        return misdeclared();
    }
    let name = format!("{}\0", Facts::of(request.variant.as_ref()).name);
    Reply::constant(Term::new(Shape::new("i8", 1).array(name.len()), Blob::plain(name)))
}

fn has_feature(request: &Request) -> Reply {
    // Portable code asks about the features of both architectures.
    static TABLES: LazyLock<[Tables; 2]> = LazyLock::new(|| [Tables::x86_64(), Tables::aarch64()]);
    let Some(name) = string(request, &request.arguments[0]) else { return Reply::Decline };
    let has = Facts::of(request.variant.as_ref()).features.contains(&&*name);
    if has || TABLES.iter().any(|tables| tables.features.contains_key(&name)) {
        return number(request, has.into());
    }
    Reply::refuse(
        format!("is asked about `{name}`, which is not a feature"),
        Some("use LLVM's name, such as `avx2`, `sse4.1` or `neon`"),
    )
}

fn string(request: &Request, pointer: &Term) -> Option<String> {
    let (Object::Global(index), offset) = pointer.address()? else { return None };
    let Global::Constant { value: Some(blob), .. } = &request.globals[index] else { return None };
    let text = blob.bytes.get(usize::try_from(offset).ok()?..)?.split(|&byte| byte == 0).next()?;
    Some(String::from_utf8_lossy(text).into())
}
