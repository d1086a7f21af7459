//! The procedural macros of `llspec-rt`, which documents them.
#![forbid(unsafe_code)]

mod dispatch;
mod function;

use function::{Marked, Options};
use proc_macro::TokenStream;
use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::{Error, Result};

#[proc_macro_attribute]
pub fn multiversion(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item| entry("multiversion", options, item))
}

#[proc_macro_attribute]
pub fn specialize(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item| entry("specialize", options, item))
}

#[proc_macro_attribute]
pub fn inline(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item| Ok(helper("inline", options, item)?.with_marks()))
}

/// `inline` where llspec may never run. The index then flows into the loops as any value does.
#[proc_macro_attribute]
pub fn inline_now(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item| Ok(helper("inline", options, item)?.inlined()))
}

#[proc_macro_attribute]
pub fn eval(options: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |item| {
        let marked = helper("eval", options, item)?;
        match marked.indexes.first() {
            Some(index) => Err(Error::new(index.ident.span(), "`eval` takes constants, and needs no index")),
            None => Ok(marked.with_marks()),
        }
    })
}

/// The marks above consume each well-placed index, so this one only ever sees a misplaced one.
#[proc_macro_attribute]
pub fn index(_: TokenStream, item: TokenStream) -> TokenStream {
    let message = "`index` belongs on a parameter of a `multiversion`, `specialize` or `inline` function";
    expand(item, |_| Err(Error::new(Span::call_site(), message)))
}

fn entry(mark: &'static str, options: TokenStream, item: TokenStream) -> Result<proc_macro2::TokenStream> {
    let options: Options = syn::parse(options)?;
    let marked = Marked::parse(mark, item)?;
    let dispatch = dispatch::generate(&marked, &options);
    let function = marked.with_marks();
    Ok(quote!(#function #dispatch))
}

fn helper(mark: &'static str, options: TokenStream, item: TokenStream) -> Result<Marked> {
    match options.into_iter().next() {
        Some(token) => Err(Error::new(token.span().into(), format!("`{mark}` takes no options"))),
        None => Marked::parse(mark, item),
    }
}

/// After an error the item stays, without its marks, so that its users report nothing more.
fn expand(
    item: TokenStream,
    with: impl FnOnce(TokenStream) -> Result<proc_macro2::TokenStream>,
) -> TokenStream {
    with(item.clone())
        .unwrap_or_else(|error| {
            let mut tokens = error.into_compile_error();
            function::unmarked(item).to_tokens(&mut tokens);
            tokens
        })
        .into()
}
