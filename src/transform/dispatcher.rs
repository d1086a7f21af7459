//! Makes each entry a function that reads one atomic slot and jumps to that variant.
//!
//! It needs no constructor and no ifunc, so it works before `main` and on every platform.

use super::{call, export, features, instantiate, share, signature};
use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{Block, Builder, ModuleExt, Place, Value, load};
use crate::marks;
use crate::options::Scope;
use crate::plan::{Entry, Plan, probe};
use crate::target::runtime::{self, Runtime};
use inkwell::module::{Linkage, Module};
use inkwell::{AtomicOrdering, DLLStorageClass, GlobalVisibility, IntPredicate};
use itertools::Itertools;

/// Defenses that a function asks for itself, and that an object's notes then promise of all its code.
const HARDENING: [&str; 9] = [
    "branch-target-enforcement",
    "branch-protection-pauth-lr",
    "guarded-control-stack",
    "sign-return-address",
    "sign-return-address-key",
    "ptrauth-returns",
    "ptrauth-auth-traps",
    "frame-pointer",
    "zero-call-used-regs",
];

/// The most tests that fit in a cache line.
const LONGEST_CHAIN: usize = 7;

pub fn run<'c>(job: &Job, module: &Module<'c>, plan: &Plan, suffix: &str) -> Result<()> {
    let runtime = link_runtime(job, module, plan)?;
    let named = |name: &str| module.named(name).expect("the runtime defines it");
    // An entry that keeps its name loses the body that the others describe.
    for entry in plan.entries.iter().sorted_by_key(|entry| entry.symbol == entry.function) {
        let slot = &runtime.slots[entry.prefer.map_or(0, |position| position + 1)];
        define(job, module, plan, entry, suffix, (named(slot), named(&runtime.resolve)))?;
    }
    features::outline(job, module);
    Ok(())
}

/// Gives their real names to the calls of code that cannot know the library's name, as Rust's cannot.
pub fn name_queries(module: &Module, library: &str) {
    for query in ["variant", "select"] {
        if let Some(declared) = module.named(&format!("llspec.{query}")).filter(|f| f.is_declaration()) {
            call::take_name(module, declared, &format!("{}_{query}", runtime::identifier(library)));
        }
    }
}

fn link_runtime<'c>(job: &Job, module: &Module<'c>, plan: &Plan) -> Result<Runtime> {
    let variants = plan.variants.iter().map(|part| part.variant.clone()).collect_vec();
    // One file of several cannot tell what the entries of the others prefer.
    let common = plan.entries.iter().map(|entry| entry.prefer).all_equal_value().ok().flatten();
    let common = common.filter(|_| job.options.scope == Scope::Library);
    let runtime = runtime::ir(&job.platform, &plan.name, &plan.baseline, &variants, common)?;
    let library =
        load::parse(module.get_context(), runtime.ir.as_bytes()).map_err(|why| Diagnostic::new(why).bug())?;
    library.set_triple(&module.get_triple());
    library.set_data_layout(&module.get_data_layout());

    let mut originals = plan.entries.iter().filter_map(|entry| module.named(&entry.function));
    let is_in_dll = originals.any(|function| function.dll_storage() == DLLStorageClass::Export);
    let model = module.functions().into_iter().find(|function| !function.is_declaration());
    for function in library.functions().into_iter().filter(|function| !function.is_declaration()) {
        if !function.is_local() && module.named(&function.name()).is_some_and(|old| !old.is_declaration()) {
            let message =
                format!("the input already defines `{}`, which llspec must define", function.name());
            return Err(Diagnostic::new(message).help("choose another --name").refused());
        }
        if is_in_dll && !function.is_local() && function.visibility() == GlobalVisibility::Default {
            function.set_dll_storage(DLLStorageClass::Export);
        }
        for name in HARDENING {
            if let Some(value) = model.and_then(|model| model.attribute(Place::Function, name)) {
                function.set(Place::Function, name, &value);
            }
        }
        if model.is_some_and(|model| model.has(Place::Function, "fn_ret_thunk_extern")) {
            function.add(Place::Function, "fn_ret_thunk_extern");
        }
    }
    load::link(module, library).map_err(|why| Diagnostic::new(why).bug())?;
    Ok(runtime)
}

fn define<'c>(
    job: &Job,
    module: &Module<'c>,
    plan: &Plan,
    entry: &Entry,
    suffix: &str,
    (slot, resolve): (Value<'c>, Value<'c>),
) -> Result<()> {
    let instances =
        plan.variants.iter().zip(&entry.instances).map(|(part, &i)| &part.instances[i]).collect_vec();
    let original = instantiate::original(module, instances[0]);
    let kept = instantiate::kept(plan, instances[0], original.parameters().len());
    let parameters = signature::parameters(original, &signature::of(job, module, original, &kept)?);
    let declare = |name: &str| call::declare_like(module, name, original, &parameters);
    let dispatcher = if entry.symbol == entry.function {
        empty(original)
    } else {
        name(module, plan, entry, original, declare(""))?
    };
    dispatcher.add(Place::Function, "noinline");
    // Comparisons within one cache line cost less than an indirect jump.
    dispatcher.set(Place::Function, "no-jump-tables", "true");
    let global = dispatcher.as_function().as_global_value();
    global.set_alignment(global.get_alignment().max(64));

    let (start, first) = (dispatcher.add_block(""), dispatcher.add_block("first"));
    let builder = Builder::at_end(start);
    let choice = builder.load(slot.value_type(), slot, 4);
    choice.set_ordering(AtomicOrdering::Monotonic);
    let mut cases = Vec::new();
    for ((number, instance), part) in (1..).zip(&instances).zip(&plan.variants) {
        let symbol = export::symbol(instance, suffix);
        let clone = module
            .named(&symbol)
            .filter(|known| known.value_type() == dispatcher.value_type())
            .unwrap_or_else(|| {
                let clone = declare("");
                call::take_name(module, clone, &symbol);
                clone
            });
        clone.set_dso_local(true);
        let block = dispatcher.add_block(&part.variant.name);
        cases.push((choice.ty().constant(number), block));
        let case = Builder::at_end(block);
        if original.is_replaceable() && dispatcher != original && parameters.len() == kept.len() {
            let indexes = &plan.functions[&entry.function].indexes;
            defer_to_replacement(
                module,
                &case,
                original,
                &probe::arguments(module, original, indexes, &instance.values),
            );
        }
        call::pass_on(&case, clone, &dispatcher.parameters(), true);
    }
    branch(&builder, choice, &cases, first);

    // In a function of its own, the first call's saving of registers costs the later ones nothing.
    let resolver = declare(&format!("{}.first", entry.symbol));
    share::make_local(resolver);
    resolver.share_comdat(Some(dispatcher));
    ["cold", "noinline"].iter().for_each(|name| resolver.add(Place::Function, name));
    resolver.remove(Place::Function, "hot");
    let builder = Builder::at_end(resolver.add_block(""));
    builder.call(resolve, &[]);
    call::pass_on(&builder, dispatcher, &resolver.parameters(), true);
    call::pass_on(&Builder::at_end(first), resolver, &dispatcher.parameters(), true);
    // The optimizer would change a local function's convention, which a forwarded call must share.
    [dispatcher, resolver].into_iter().filter(|f| f.is_local()).for_each(Value::keep_symbol);
    Ok(())
}

/// Goes to the case for a choice, of which there is one for each number from 1.
fn branch<'c>(builder: &Builder<'c>, choice: Value<'c>, cases: &[(Value<'c>, Block<'c>)], unset: Block<'c>) {
    if cases.len() > LONGEST_CHAIN {
        builder.switch(choice, unset, cases);
        return;
    }
    // A chain takes one jump, and a tree several. LLVM would make a tree of tests for equality.
    for &(number, case) in cases.iter().rev() {
        let next = unset.function().add_block("");
        builder.branch(builder.icmp(IntPredicate::SGE, choice, number), case, next);
        builder.continue_in(next);
    }
    builder.jump(unset);
}

/// Removes the body of a function that keeps its name, address and linkage.
fn empty(function: Value) -> Value {
    let linkage = function.linkage();
    function.delete_body();
    function.set_linkage(linkage);
    call::retract_promises(function);
    marks::strip(function);
    function
}

/// Makes a new function `f_dispatch`, as visible as `f`.
fn name<'c>(
    module: &Module<'c>,
    plan: &Plan,
    entry: &Entry,
    original: Value<'c>,
    dispatcher: Value<'c>,
) -> Result<Value<'c>> {
    let declared = module.named(&entry.symbol).map(Value::value_type);
    if declared
        .is_some_and(|ty| ty != dispatcher.value_type() && !(ty.is_variadic() && ty.parameters().is_empty()))
    {
        return Err(Diagnostic::new(format!("`{}` is declared with the wrong type", entry.symbol))
            .function(&entry.function)
            .at(marks::location(original))
            .help("declare it with the function's parameters, without the lane count")
            .refused());
    }
    call::take_name(module, dispatcher, &entry.symbol);
    if !plan.functions[&entry.function].exported {
        share::make_local(dispatcher);
        return Ok(dispatcher);
    }
    dispatcher.set_linkage(original.linkage());
    dispatcher.set_visibility(original.visibility());
    dispatcher.set_dll_storage(original.dll_storage());
    dispatcher.set_dso_local(original.is_dso_local());
    Ok(dispatcher)
}

/// The clones are of this module's body. If the linker chose another, that one runs instead.
fn defer_to_replacement<'c>(
    module: &Module<'c>,
    builder: &Builder<'c>,
    weak: Value<'c>,
    fixed: &[Option<Value<'c>>],
) {
    let dispatcher = builder.block().function();
    let ours = module.new_alias(&format!("{}.ours", weak.name()), weak);
    ours.set_linkage(Linkage::Private);
    let (same, replaced) = (dispatcher.add_block(""), dispatcher.add_block("replaced"));
    builder.branch(builder.icmp(IntPredicate::EQ, weak, ours), same, replaced);
    let mut parameters = dispatcher.parameters().into_iter();
    let arguments = fixed.iter().filter_map(|value| value.or_else(|| parameters.next())).collect_vec();
    call::pass_on(&Builder::at_end(replaced), weak, &arguments, true);
    builder.continue_in(same);
}
