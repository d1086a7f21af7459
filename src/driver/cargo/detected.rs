//! Makes `is_x86_feature_detected!` a constant in each variant that has the feature.
//!
//! The macro loads a word of std's cache and tests one bit. Each such load gets a choice of address: a word
//! of all ones where the variant has that bit's feature, and the cache where it does not.

use super::session::{Link, Session};
use crate::console;
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::process::output;
use crate::llvm::{Builder, ModuleExt, Op, Value, load};
use crate::symbol::readable;
use inkwell::IntPredicate;
use inkwell::module::{Linkage, Module};
use itertools::Itertools;
use std::collections::HashMap;
use std::process::Command;

/// Rust's names, each followed by `=` and LLVM's where that differs.
const FEATURES: &str = "adx aes avx avx2 avx512bf16 avx512bitalg avx512bw avx512cd avx512dq avx512f avx512fp16 \
    avx512ifma avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vpopcntdq avxifma avxvnni bmi1=bmi bmi2 \
    cmpxchg16b=cx16 f16c fma gfni lzcnt movbe pclmulqdq=pclmul popcnt sha sse3 sse4.1 sse4.2 sse4a ssse3 vaes \
    vpclmulqdq xsave";

/// The offset of a word in the cache, and the bits of it that are tested.
type Test = (u64, u64);

pub fn fold(module: &Module, session: &Session, link: &Link) -> Result<()> {
    let tests = tests(module);
    if tests.is_empty() || !module.get_triple().as_str().to_bytes().starts_with(b"x86_64") {
        return Ok(());
    }
    let features = features(module, session, link)?;
    for (load, test) in tests {
        let Some(feature) = features.get(&test) else { continue };
        let (ty, builder) = (load.ty(), Builder::before(load));
        let name = Value::of(module.get_context().const_string(feature.as_bytes(), true));
        let signature = ty.integer(32).function(&[ty.pointer()], false);
        let query = "llspec_has_feature";
        let query = module.named(query).unwrap_or_else(|| module.new_function(query, signature));
        let answer = builder.call(query, &[constant(module, name)]);
        let known = builder.icmp(IntPredicate::NE, answer, answer.ty().zero());
        load.set_operand(0, builder.select(known, constant(module, ty.ones()), load.pointer()));
    }
    Ok(())
}

fn constant<'c>(module: &Module<'c>, value: Value<'c>) -> Value<'c> {
    let variable = module.new_variable("detected", value.ty());
    variable.set_initializer(Some(value));
    variable.set_read_only(true);
    variable.set_linkage(Linkage::Private);
    variable.set_unnamed_address(inkwell::values::UnnamedAddress::Global);
    variable
}

/// The numbers of the bits are private to std, so they are read from a probe that this rustc compiles.
fn features(module: &Module, session: &Session, link: &Link) -> Result<HashMap<Test, String>> {
    let names = FEATURES.split_whitespace().map(|name| name.split_once('=').unwrap_or((name, name)));
    let function = |(count, (rust, llvm))| {
        format!(
            r#"#[export_name = "{llvm}"] pub fn f{count}() -> bool {{ is_x86_feature_detected!("{rust}") }}"#
        )
    };
    let source = names.enumerate().map(function).join("\n");
    // The cache's symbol holds a hash of std.
    let path = session.cached(&[cache(module).map(Value::name).unwrap_or_default().as_bytes()]);
    if !path.exists() {
        let scratch = session.scratch()?;
        fs_err::write(scratch.path().join("probe.rs"), source)?;
        let mut rustc = Command::new(&link.rustc);
        rustc.args(["--crate-type=lib", "--emit=llvm-bc=-", "-O", "-Ccodegen-units=1", "--out-dir"]);
        rustc.arg(scratch.path()).arg(scratch.path().join("probe.rs"));
        rustc.args(link.target.iter().map(|target| format!("--target={target}")));
        console::write([(path.clone(), &output(&mut rustc)?[..])], &[])?;
    }
    let probe = load::parse(module.get_context(), &fs_err::read(path)?)
        .map_err(|why| Diagnostic::new(format!("cannot read the probe of std: {why}")).bug())?;
    Ok(tests(&probe).into_iter().map(|(load, test)| (test, load.function().name())).collect())
}

fn cache<'c>(module: &Module<'c>) -> Option<Value<'c>> {
    let is_cache = |name: String| name.contains("CACHE") && readable(&name).ends_with("detect::cache::CACHE");
    module.variables().into_iter().find(|variable| is_cache(variable.name()))
}

/// Each load from the cache.
fn tests<'c>(module: &Module<'c>) -> Vec<(Value<'c>, Test)> {
    let Some(cache) = cache(module) else { return Vec::new() };
    let in_bytes = |user: &Value| user.is_address() && user.indexed_type() == user.ty().integer(8);
    let inner = cache.users().into_iter().filter(in_bytes);
    let words = inner.filter_map(|word| Some((word, word.operand(1).unsigned()?))).chain([(cache, 0)]);
    let loads = words.flat_map(|(word, offset)| word.users().into_iter().map(move |load| (load, offset)));
    let loads = loads.filter(|(load, _)| load.is_load() && load.ty().is_integer());
    loads.map(|(load, offset)| (load, (offset, tested(load, true)))).collect()
}

/// The bits of a value that matter. That the whole `word` is not zero only says that the cache is filled.
fn tested(value: Value, word: bool) -> u64 {
    let bits = |user: Value| {
        let constant = user.operands().nth(1).and_then(Value::unsigned);
        match (user.op(), constant) {
            (Some(Op::And), Some(mask)) => mask,
            (Some(Op::LShr), Some(by @ ..64)) => tested(user, false) << by,
            (Some(Op::Trunc), _) => tested(user, false) & (u64::MAX >> (64 - user.ty().width())),
            (Some(Op::ZExt), _) => tested(user, false),
            (Some(Op::Phi), _) if !user.users().iter().any(|next| next.is_phi()) => tested(user, false),
            (Some(Op::ICmp), Some(0)) if word && user.int_predicate() == IntPredicate::EQ => 0,
            (Some(Op::ICmp), Some(0)) if user.int_predicate() == IntPredicate::SLT => sign(value),
            (Some(Op::ICmp), _)
                if user.int_predicate() == IntPredicate::SGT && user.operand(1).signed() == Some(-1) =>
            {
                sign(value)
            }
            _ => u64::MAX,
        }
    };
    value.users().into_iter().map(bits).fold(0, |all, bits| all | bits)
}

fn sign(value: Value) -> u64 {
    1u64.checked_shl(value.ty().width() - 1).unwrap_or(u64::MAX)
}
