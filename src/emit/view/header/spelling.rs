//! Spells the source's types so that C and C++ both read them, without the source's headers.

use crate::llvm::debug::SourceType::{self, *};
use itertools::Itertools;
use std::collections::BTreeSet;

/// The words of C and C++ that the other language allows as names.
const KEYWORDS: &str = "_Bool alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char16_t char32_t char8_t class co_await co_return co_yield compl concept const const_cast consteval \
    constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit export extern \
    false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or \
    or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof static \
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq";

/// What stddef.h and stdint.h define.
const STANDARD: &str = "size_t ptrdiff_t intptr_t uintptr_t intmax_t uintmax_t \
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";

/// The words of C's own number types.
const BUILT_IN: &str = "signed unsigned char short int long float double wchar_t _Float16 __bf16";

fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !among(KEYWORDS, name)
        && !among(STANDARD, name)
}

/// What a declaration relies on.
#[derive(Clone, Default)]
pub struct Spelling {
    /// Structs and unions to declare first.
    pub tags: BTreeSet<String>,
    /// Names that only the source's own headers can define.
    pub foreign: BTreeSet<String>,
    /// Some type stands in for another that is passed in the same way.
    pub loose: bool,
}

impl Spelling {
    /// Declares `inner`, which is a name, a partial declarator or nothing.
    pub fn declare(&mut self, ty: &SourceType, inner: &str) -> Option<String> {
        let simple = |name: &str| Some(format!("{name} {inner}").trim_end().into());
        let grouped = || if inner.starts_with('*') { format!("({inner})") } else { inner.into() };
        match ty {
            Void => simple("void"),
            Basic { name, encoding, bits } => simple(&self.basic(name, *encoding, *bits)?),
            Typedef { name, .. } if among(STANDARD, name) => simple(name),
            Typedef { name, scoped: false, ty } if is_anonymous(ty) && is_identifier(name) => {
                self.foreign.insert(name.clone());
                simple(name)
            }
            Typedef { ty, .. } => self.declare(ty, inner),
            // The compiler's own, such as what `va_list` is made of, cannot be declared again.
            Record { name, .. } if name.starts_with("__") => None,
            Record { keyword: "class", name, scoped: false } if is_identifier(name) => {
                self.foreign.insert(name.clone());
                simple(name)
            }
            Record { keyword, name, scoped: false } if is_identifier(name) => {
                self.tags.insert(format!("{keyword} {name}"));
                simple(&format!("{keyword} {name}"))
            }
            Enum(ty) => {
                self.loose = true;
                self.declare(ty, inner)
            }
            Qualified(word, ty) => match bare(ty) {
                _ if has_qualifier(ty, word) => self.declare(ty, inner),
                Pointer(_) => self.declare(ty, &format!("{word} {inner}")),
                Array(element, length) => {
                    self.declare(&Array(Qualified(word, element.clone()).into(), *length), inner)
                }
                _ => Some(format!("{word} {}", self.declare(ty, inner)?)),
            },
            Pointer(to) | Reference(to) => {
                self.loose |= matches!(ty, Reference(_));
                self.pointer(to, &format!("*{inner}"))
            }
            Array(ty, length) => self.declare(ty, &format!("{}[{}]", grouped(), (*length)?)),
            Vector { element, bytes } => {
                self.loose = true;
                simple(&format!("{} __attribute__((vector_size({bytes})))", self.declare(element, "")?))
            }
            Function(types) => {
                let (result, parameters) = types.split_first()?;
                let parameters = self.parameters(&parameters.iter().map(|ty| (ty, "")).collect_vec())?;
                self.declare(result, &format!("{}({parameters})", grouped()))
            }
            Record { .. } | Other => None,
        }
    }

    /// What goes between a function's parentheses.
    pub fn parameters(&mut self, all: &[(&SourceType, &str)]) -> Option<String> {
        let one =
            |&(ty, name)| if ty == &Void { Some("...".into()) } else { self.declare(unqualified(ty), name) };
        match all {
            [] => Some("void".into()),
            // Before C23, `...` needs a parameter in front.
            [(Void, _)] => None,
            _ => Some(all.iter().map(one).collect::<Option<Vec<_>>>()?.join(", ")),
        }
    }

    /// A pointer to what cannot be spelled here is passed as any other pointer is.
    fn pointer(&mut self, to: &SourceType, inner: &str) -> Option<String> {
        let mut trial = self.clone();
        if let Some(declaration) = trial.declare(to, inner).filter(|_| trial.foreign == self.foreign) {
            *self = trial;
            return Some(declaration);
        }
        self.loose = true;
        Some(format!("{}void {inner}", if has_qualifier(to, "const") { "const " } else { "" }))
    }

    fn basic(&mut self, name: &str, encoding: u32, bits: u64) -> Option<String> {
        if name.split(' ').all(|word| among(BUILT_IN, word)) {
            return Some(name.into());
        }
        self.loose |= !among("_Bool bool", name);
        // These are DWARF's encodings.
        Some(match (encoding, bits) {
            _ if name.contains("_BitInt") => return None,
            (0x02, 8) => "bool".into(),
            (0x04, 32) => "float".into(),
            (0x04, 64) => "double".into(),
            (0x05 | 0x06, 8 | 16 | 32 | 64) => format!("int{bits}_t"),
            (0x07 | 0x08 | 0x10, 8 | 16 | 32 | 64) => format!("uint{bits}_t"),
            (0x05, 128) => "__int128_t".into(),
            (0x07, 128) => "__uint128_t".into(),
            _ => return None,
        })
    }
}

/// The type under its typedefs and qualifiers.
pub fn bare(ty: &SourceType) -> &SourceType {
    match ty {
        Typedef { ty, .. } | Qualified(_, ty) => bare(ty),
        _ => ty,
    }
}

/// A parameter's own `const` is the function's business.
pub fn unqualified(ty: &SourceType) -> &SourceType {
    if let Qualified(_, ty) = ty { unqualified(ty) } else { ty }
}

fn is_anonymous(ty: &SourceType) -> bool {
    matches!(unqualified(ty), Record { name, .. } if name.is_empty())
}

fn has_qualifier(ty: &SourceType, wanted: &str) -> bool {
    match ty {
        Qualified(word, _) if *word == wanted => true,
        Typedef { ty, .. } | Qualified(_, ty) | Array(ty, _) => has_qualifier(ty, wanted),
        _ => false,
    }
}
