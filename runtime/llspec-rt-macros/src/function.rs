//! Reads a marked function, and writes it back with its marks in a form that reaches the IR.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, FnArg, Ident, ItemFn, Meta, Pat, PatType, Result, Stmt, Token, parse_quote};

/// What `multiversion` and `specialize` take in parentheses.
#[derive(Default)]
pub struct Options {
    pub associated: bool,
    pub no_dispatch: bool,
}

impl Parse for Options {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut options = Self::default();
        while !input.is_empty() {
            let word: Ident = input.parse()?;
            match word.to_string().as_str() {
                "associated" => options.associated = true,
                "no_dispatch" => options.no_dispatch = true,
                _ => {
                    let message = "expected `associated` or `no_dispatch`; variants are set in llspec.toml";
                    return Err(Error::new(word.span(), message));
                }
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(options)
    }
}

/// A function without its `#[index]` and `#[inline]` attributes.
pub struct Marked {
    mark: &'static str,
    pub function: ItemFn,
    pub indexes: Vec<Index>,
}

pub struct Index {
    pub position: usize,
    pub ident: Ident,
    /// What it stands for, if not the lane count.
    pub name: Option<Ident>,
    /// Fails to compile unless it is an integer.
    check: Stmt,
    /// Makes the parameter opaque, so that rustc does not fold it.
    mark: Stmt,
}

impl Marked {
    pub fn parse(mark: &'static str, item: proc_macro::TokenStream) -> Result<Self> {
        let refuse = |span, why| Err(Error::new(span, format!("`{mark}` {why}")));
        let Ok(mut function) = syn::parse::<ItemFn>(item) else {
            return refuse(Span::call_site(), "belongs on a function that has a body");
        };
        if let Some(word) = function.sig.constness {
            return refuse(word.span, "cannot mark a `const fn`; mark a plain function that calls it");
        }
        if let Some(word) = function.sig.asyncness {
            return refuse(word.span, "cannot mark an `async fn`; move the loops to a plain function");
        }
        if let Some(other) = function.attrs.iter().find(|attribute| is_mark(attribute)) {
            return refuse(other.span(), "is already on this function, which takes one mark");
        }
        function.attrs.retain(|attribute| !attribute.path().is_ident("inline"));
        let mut indexes: Vec<Index> = Vec::new();
        for (position, input) in function.sig.inputs.iter_mut().enumerate() {
            let Some(attribute) = take_index(input) else { continue };
            let FnArg::Typed(parameter) = input else {
                return Err(Error::new_spanned(input, "`self` cannot be an index"));
            };
            let index = Index::new(position, parameter, &attribute)?;
            if indexes.iter().any(|other| other.name == index.name) {
                let message = "this index is already on another parameter; name one: `#[index(rounds)]`";
                return Err(Error::new_spanned(attribute, message));
            }
            indexes.push(index);
        }
        Ok(Self { mark, function, indexes })
    }

    /// The marks are comments in the body, which must not be inlined elsewhere.
    pub fn with_marks(self) -> TokenStream {
        let Self { mark, mut function, indexes } = self;
        // A `mut` moves to the binding that shadows the parameter.
        for index in &indexes {
            if let FnArg::Typed(parameter) = &mut function.sig.inputs[index.position] {
                let ident = &index.ident;
                *parameter.pat = parse_quote!(#ident);
            }
        }
        let marks = [parse_quote!(::llspec_rt::__mark!(#mark);)].into_iter();
        prepend(&mut function, marks.chain(indexes.into_iter().flat_map(|index| [index.check, index.mark])));
        quote!(#[inline(never)] #function)
    }

    pub fn inlined(self) -> TokenStream {
        let Self { mut function, indexes, .. } = self;
        prepend(&mut function, indexes.into_iter().map(|index| index.check));
        // rustc allows no `always` beside `target_feature`.
        let has_features = function.attrs.iter().any(|attribute| is_named(attribute, "target_feature"));
        if has_features { quote!(#[inline] #function) } else { quote!(#[inline(always)] #function) }
    }
}

impl Index {
    fn new(position: usize, parameter: &PatType, attribute: &Attribute) -> Result<Self> {
        let name: Option<Ident> = match attribute.meta {
            Meta::Path(_) => None,
            _ => Some(attribute.parse_args()?),
        };
        let binding = match &*parameter.pat {
            Pat::Ident(binding) if binding.by_ref.is_none() && binding.subpat.is_none() => binding,
            other => return Err(Error::new_spanned(other, "an index needs a plain name, such as `lanes`")),
        };
        let (ident, ty) = (binding.ident.clone(), &parameter.ty);
        let mutability = binding.mutability;
        let mark = name.as_ref().map_or("index".into(), |name| format!("index={name}"));
        let check = parse_quote!(let () = <#ty as ::llspec_rt::__private::Index>::CHECK;);
        let mark = parse_quote!(let #mutability #ident = ::llspec_rt::__mark!(#mark, #ident) as #ty;);
        Ok(Self { position, ident, name, check, mark })
    }
}

/// Puts statements first, but after the items that the body starts with, where clippy expects those.
fn prepend(function: &mut ItemFn, statements: impl Iterator<Item = Stmt>) {
    let body = &mut function.block.stmts;
    let start = body.iter().take_while(|statement| matches!(statement, Stmt::Item(_))).count();
    body.splice(start..start, statements);
}

/// The item as it would be without llspec.
pub fn unmarked(item: proc_macro::TokenStream) -> TokenStream {
    let Ok(mut function) = syn::parse::<ItemFn>(item.clone()) else { return item.into() };
    function.attrs.retain(|attribute| !is_mark(attribute));
    function.sig.inputs.iter_mut().for_each(|input| _ = take_index(input));
    function.into_token_stream()
}

/// Whether the attribute has this name, inside `unsafe(…)` or not.
pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    contents(attribute).path().is_ident(name)
}

/// The attribute without `unsafe(…)`.
pub fn contents(attribute: &Attribute) -> Meta {
    let inner = attribute.path().is_ident("unsafe").then(|| attribute.parse_args().ok());
    inner.flatten().unwrap_or_else(|| attribute.meta.clone())
}

fn is_mark(attribute: &Attribute) -> bool {
    attribute.path().segments.first().is_some_and(|first| first.ident == "llspec_rt")
}

fn take_index(input: &mut FnArg) -> Option<Attribute> {
    let attributes = match input {
        FnArg::Receiver(receiver) => &mut receiver.attrs,
        FnArg::Typed(parameter) => &mut parameter.attrs,
    };
    let is_index =
        |attribute: &Attribute| attribute.path().segments.last().is_some_and(|s| s.ident == "index");
    attributes.iter().position(is_index).map(|position| attributes.remove(position))
}
