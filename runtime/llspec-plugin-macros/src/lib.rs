//! The attributes of `llspec-plugin`.
//!
//! They read tokens without `syn`, so that llspec can build a plugin with rustc alone, offline.

mod signature;

use proc_macro::{Delimiter, TokenStream, TokenTree};
use signature::{Callback, Signature, is, text};

/// Makes a function a primitive step, with embeddings derived from its signature.
///
/// The step has the function's name, or the one in `#[step(name = "symbol")]`.
#[proc_macro_attribute]
pub fn step(attribute: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, false, |signature| registration(signature, attribute, false))
}

/// Makes a function a tactic. Its first parameter is a `&mut Builder`, and the rest are as for a [`macro@step`].
#[proc_macro_attribute]
pub fn tactic(attribute: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, false, |signature| registration(signature, attribute, true))
}

/// Runs a `fn(&mut Registry)` when the plugin is loaded, to register steps by hand.
#[proc_macro_attribute]
pub fn register(_: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, true, |signature| Ok(signature.name.clone()))
}

/// The item, and code that runs the function which `register` writes when the plugin is loaded.
fn expand(
    mut item: TokenStream,
    by_hand: bool,
    register: impl FnOnce(&Signature) -> Result<String, &'static str>,
) -> TokenStream {
    let code = match Signature::parse(item.clone()).and_then(|signature| register(&signature)) {
        Ok(register) => format!("::llspec_plugin::on_load!({by_hand}, {register});"),
        Err(message) => format!("::core::compile_error!({message:?});"),
    };
    item.extend(code.parse::<TokenStream>().expect("tokens print as valid tokens"));
    item
}

fn registration(signature: &Signature, attribute: TokenStream, tactic: bool) -> Result<String, &'static str> {
    let name = match &Vec::from_iter(attribute)[..] {
        [] => format!("{:?}", signature.name.trim_start_matches("r#")),
        [key, equals, TokenTree::Literal(name)] if is(key, "name") && is(equals, "=") => name.to_string(),
        _ => return Err("the only option is `name = \"symbol\"`"),
    };
    let parameters =
        signature.parameters.get(tactic.into()..).ok_or("a tactic takes a `&mut Builder` first")?;
    let (method, builder) =
        if tactic { ("register_tactic", "__builder,") } else { ("register_prim_step", "") };
    let [mut before, mut passed, mut after] = [const { String::new() }; 3];
    for name in &signature.type_parameters {
        before += &format!("#[allow(dead_code)] type {name} = ::llspec_plugin::Term;");
    }
    for (index, ty) in parameters.iter().enumerate() {
        let (term, local) = (format!("__terms[{index}]"), format!("__argument{index}"));
        let (borrow, owned) = match &ty[..] {
            [and, mutable, rest @ ..] if is(and, "&") && is(mutable, "mut") => ("&mut", rest),
            [and, rest @ ..] if is(and, "&") => ("&", rest),
            _ => ("", &ty[..]),
        };
        let value = match signature.callback(owned) {
            Some(callback) => closure(&term, &callback),
            None if borrow == "&mut" => {
                after += &format!("{term}.fill(::llspec_plugin::IntoTerm::into_term({local}));");
                if !owned.iter().any(|token| is(token, "Vec")) {
                    return Err("a table to fill is a `&mut Vec<T>`");
                }
                format!("<{}>::new()", text(owned))
            }
            None => format!("<{} as ::llspec_plugin::FromTerm>::from_term({term})?", storage(owned)),
        };
        before += &format!("#[allow(unused_mut)] let mut {local} = {value};");
        passed += &format!("{borrow} {local},");
    }
    Ok(format!(
        "|__registry| __registry.{method}({name}, {arity}, |{builder} __terms| {{
            {before}
            let __result = ::llspec_plugin::Outcome::into_result({function}{generics}({builder} {passed}))?;
            {after}
            ::core::result::Result::Ok(__result)
        }})",
        arity = parameters.len(),
        function = signature.name,
        generics = signature.turbofish(),
    ))
}

/// The type that holds an argument while the function borrows it.
fn storage(ty: &[TokenTree]) -> String {
    match ty {
        [word] if is(word, "str") => "::std::string::String".into(),
        [TokenTree::Group(slice)]
            if slice.delimiter() == Delimiter::Bracket
                && !slice.stream().into_iter().any(|token| is(&token, ";")) =>
        {
            format!("::std::vec::Vec<{}>", slice.stream())
        }
        _ => text(ty),
    }
}

/// A closure that embeds its arguments, has llspec apply the function, and de-embeds the result.
fn closure(term: &str, callback: &Callback) -> String {
    let (mut parameters, mut arguments) = (String::new(), String::new());
    for (index, ty) in callback.parameters.iter().enumerate() {
        parameters += &format!("__x{index}: {ty},");
        arguments += &format!("::llspec_plugin::IntoTerm::into_term(__x{index}),");
    }
    format!(
        "{{
            ::llspec_plugin::expect_function({term})?;
            |{parameters}| -> {result} {{
                ::llspec_plugin::FromTerm::from_term({term}.apply(&[{arguments}])).unwrap_or_else(|stop| stop.exit())
            }}
        }}",
        result = callback.result,
    )
}
