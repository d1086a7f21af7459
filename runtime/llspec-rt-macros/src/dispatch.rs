//! Generates `f_dispatch`, which calls `f` with a lane count that llspec fills in.

use crate::function::{Marked, Options, contents, is_named};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, FnArg, GenericParam, Ident, ItemFn, Meta, Pat, Safety, parse_quote};

/// Attributes that the dispatcher needs as much as the function does.
const SHARED: &[&str] = &["allow", "deprecated", "must_use", "no_mangle", "target_feature", "track_caller"];

pub fn generate(marked: &Marked, options: &Options) -> TokenStream {
    let lanes = marked.indexes.iter().find(|index| index.name.is_none());
    let Some(lanes) = lanes.filter(|_| !options.no_dispatch) else { return TokenStream::new() };
    let ItemFn { attrs, vis, sig, .. } = &marked.function;
    let name = &sig.ident;

    let mut signature = sig.clone();
    signature.ident = format_ident!("{}_dispatch", name, span = Span::call_site());
    signature.inputs.clear();
    let mut arguments = Vec::new();
    for (position, input) in sig.inputs.iter().enumerate() {
        if position == lanes.position {
            arguments.push(quote!(::llspec_rt::__ask!("lanes" -> u64, 1) as _));
        } else {
            let mut input = input.clone();
            arguments.push(forward(&mut input, position));
            signature.inputs.push(input);
        }
    }

    let generics = sig.generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(parameter) => Some(&parameter.ident),
        GenericParam::Const(parameter) => Some(&parameter.ident),
        GenericParam::Lifetime(_) => None,
    });
    let in_impl = options.associated || sig.receiver().is_some() || names_self(sig.to_token_stream());
    let scope = in_impl.then(|| quote!(Self::));
    let mut call = quote!(#scope #name::<#(#generics),*>(#(#arguments),*));
    if matches!(sig.safety, Safety::Unsafe(_)) {
        call = quote!(unsafe { #call });
    }
    let (witness, check) = (!in_impl).then(|| outside_impl(name)).unzip();

    let attributes = attrs.iter().filter_map(shared);
    let about = format!("Calls `{name}` with the lane count of the best variant, or with 1 without llspec.");
    quote! {
        #witness
        #[doc = #about]
        #(#attributes)*
        #[inline(never)]
        #vis #signature {
            #check
            ::llspec_rt::__mark!("dispatch");
            #call
        }
    }
}

/// Gives a parameter a plain name, and returns the argument that passes it on.
fn forward(input: &mut FnArg, position: usize) -> TokenStream {
    match input {
        FnArg::Receiver(receiver) => {
            receiver.mutability = None;
            receiver.self_token.to_token_stream()
        }
        FnArg::Typed(parameter) => {
            let name = match &*parameter.pat {
                Pat::Ident(binding) => binding.ident.clone(),
                _ => format_ident!("argument{position}", span = Span::mixed_site()),
            };
            *parameter.pat = parse_quote!(#name);
            let conditions = parameter.attrs.iter().filter(|attribute| is_named(attribute, "cfg"));
            quote!(#(#conditions)* #name)
        }
    }
}

/// A macro cannot see whether it is in an `impl`, where a bare name would call some other function. So the
/// dispatcher also uses a sibling by its bare name, and rustc's error for that name tells the fix.
fn outside_impl(function: &Ident) -> (TokenStream, TokenStream) {
    let line = proc_macro::Span::call_site().line();
    let name =
        format_ident!("_add_associated_to_the_mark_of_{}_on_line_{line}", function, span = Span::call_site());
    (quote!(fn #name() {}), quote!(let _ = #name;))
}

fn names_self(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == "Self",
        TokenTree::Group(group) => names_self(group.stream()),
        _ => false,
    })
}

fn shared(attribute: &Attribute) -> Option<TokenStream> {
    let meta = &attribute.meta;
    match contents(attribute) {
        Meta::NameValue(symbol) if symbol.path.is_ident("export_name") => {
            let symbol = symbol.value;
            Some(quote!(#[unsafe(export_name = ::core::concat!(#symbol, "_dispatch"))]))
        }
        _ => SHARED.iter().any(|name| is_named(attribute, name)).then(|| quote!(#[#meta])),
    }
}
