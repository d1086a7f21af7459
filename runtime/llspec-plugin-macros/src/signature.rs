//! As much of a function's signature as the embeddings need.

use proc_macro::{Delimiter, TokenStream, TokenTree};

type Tokens = Vec<TokenTree>;

pub struct Signature {
    pub name: String,
    /// The type of each parameter, without lifetimes.
    pub parameters: Vec<Tokens>,
    pub type_parameters: Vec<String>,
    /// Each bound in the generics and the `where` clause, from the name that it bounds.
    bounds: Vec<Tokens>,
}

/// The types in `Fn(A, B) -> R`.
pub struct Callback {
    pub parameters: Vec<String>,
    pub result: String,
}

impl Signature {
    pub fn parse(item: TokenStream) -> Result<Self, &'static str> {
        let mut tokens = item.into_iter().skip_while(|token| !is(token, "fn")).skip(1);
        let name = tokens.next().ok_or("this attribute goes on a function")?.to_string();
        let mut tokens: Tokens = tokens.collect();
        tokens.pop();
        let (at, list) = outermost(&tokens)
            .find_map(|(at, token)| Some((at, parenthesized(token)?)))
            .ok_or("this attribute goes on a function")?;
        let generics = if at == 0 { Vec::new() } else { split(&tokens[1..at - 1], ",") };
        if generics.iter().any(|parameter| is(&parameter[0], "const")) {
            return Err("a step takes a constant as an ordinary parameter");
        }
        let clause = split(&tokens[at..], "where").into_iter().nth(1).unwrap_or_default();
        let names = generics.iter().map(|parameter| parameter[0].to_string());
        let types = split(&list, ",").into_iter().map(|parameter| {
            let colon = parameter.iter().position(|token| is(token, ":")).ok_or("a step has no `self`")?;
            Ok(without_lifetimes(&parameter[colon + 1..]))
        });
        Ok(Self {
            name,
            parameters: types.collect::<Result<_, &str>>()?,
            type_parameters: names.filter(|name| name != "'").collect(),
            bounds: generics.into_iter().chain(split(&clause, ",")).collect(),
        })
    }

    /// The function type that `ty` stands for: `impl Fn`, `dyn Fn`, or a parameter with such a bound.
    pub fn callback(&self, ty: &[TokenTree]) -> Option<Callback> {
        let bounds =
            self.bounds.iter().filter(|bound| matches!(ty, [name] if is(&bound[0], &name.to_string())));
        bounds.map(Vec::as_slice).chain([ty]).flat_map(|bound| split(bound, "+")).find_map(|bound| {
            let at = bound
                .iter()
                .position(|token| ["Fn", "FnMut", "FnOnce"].iter().any(|name| is(token, name)))?;
            let parameters = split(&parenthesized(bound.get(at + 1)?)?, ",");
            Some(Callback {
                parameters: parameters.iter().map(|ty| text(ty)).collect(),
                result: bound.get(at + 4..).map_or("()".into(), text),
            })
        })
    }

    /// The generic arguments for a call: a function type is inferred, and any other is a term.
    pub fn turbofish(&self) -> String {
        let argument = |name: &String| {
            let ty: Tokens = name.parse::<TokenStream>().expect("a name").into_iter().collect();
            if self.callback(&ty).is_some() { "_," } else { "::llspec_plugin::Term," }
        };
        format!("::<{}>", self.type_parameters.iter().map(argument).collect::<String>())
    }
}

pub fn is(token: &TokenTree, word: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == word
}

pub fn text(tokens: &[TokenTree]) -> String {
    tokens.iter().cloned().collect::<TokenStream>().to_string()
}

fn parenthesized(token: &TokenTree) -> Option<Tokens> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            Some(group.stream().into_iter().collect())
        }
        _ => None,
    }
}

fn without_lifetimes(tokens: &[TokenTree]) -> Tokens {
    let in_lifetime = |at: usize| tokens[at.saturating_sub(1)..=at].iter().any(|token| is(token, "'"));
    (0..tokens.len()).filter(|&at| !in_lifetime(at)).map(|at| tokens[at].clone()).collect()
}

/// The tokens outside of angle brackets, with their positions.
fn outermost(tokens: &[TokenTree]) -> impl Iterator<Item = (usize, &TokenTree)> {
    let mut depth = 0;
    tokens.iter().enumerate().filter(move |&(at, token)| {
        let arrow = at > 0 && is(&tokens[at - 1], "-");
        depth += i32::from(is(token, "<")) - i32::from(is(token, ">") && !arrow);
        depth == 0
    })
}

fn split(tokens: &[TokenTree], separator: &str) -> Vec<Tokens> {
    let ends = outermost(tokens).filter(|(_, token)| is(token, separator)).map(|(at, _)| at);
    let mut start = 0;
    let parts =
        ends.chain([tokens.len()]).map(|end| tokens[std::mem::replace(&mut start, end + 1)..end].to_vec());
    parts.filter(|part| !part.is_empty()).collect()
}
