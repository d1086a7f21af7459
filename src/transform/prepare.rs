//! Puts the input in the form that the plan expects. The program's meaning does not change.

use super::{anchor, labels};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Op, Place, Value};
use crate::marks;
use crate::options::{Mark, Options, Scope};
use crate::plan::IndexKind;
use inkwell::module::Module;

/// What the dispatcher calls on some platform. Linking it in would rename a static of the same name.
const LIBRARY: [&str; 5] = ["getenv", "environ", "write", "getauxval", "sysctlbyname"];

/// Returns what the user should know.
pub fn with(module: &Module, options: &Options) -> Result<Vec<Diagnostic>> {
    for (number, global) in module.globals().into_iter().filter(|global| global.name().is_empty()).enumerate()
    {
        global.set_name(&format!("unnamed.{number}"));
    }
    free_names(module, options);
    module.aliases().into_iter().filter(|alias| alias.is_alias()).for_each(use_aliasee);
    module.functions().into_iter().for_each(labels::number_if_escaping);
    let mut warnings = anchor::run(module);
    if options.scope == Scope::Library {
        warnings.extend(uninstrumented(module)?);
    }
    // The optimizer could prove this in the input, but not once a variant in another object can name it.
    for variable in module.variables() {
        let is_plain = variable.is_local() && !variable.is_read_only() && !variable.is_thread_local();
        if is_plain
            && !variable.is_externally_initialized()
            && variable.section().is_empty()
            && is_only_read(variable)
        {
            variable.set_read_only(true);
        }
    }
    let holes = module
        .functions()
        .into_iter()
        .filter(|&f| f.is_declaration() && marks::mark(f) == Some(Mark::Specialize));
    holes.filter(|&hole| marks::indexes(hole).is_empty()).for_each(find_index);
    Ok(warnings)
}

/// Renames the statics that have a name which the output will need.
fn free_names(module: &Module, options: &Options) {
    let is_needed = |name: &str| {
        let is_generated = |function: &str, suffix: &str| {
            let is_variant = suffix.strip_prefix('x').is_some_and(|lanes| lanes.parse::<u32>().is_ok())
                || options.variants.iter().any(|variant| variant.name == suffix);
            let is_entry = |f: Value| f.is_function() && !f.is_local() && marks::mark(f).is_some();
            (is_variant || suffix == "dispatch") && module.named(function).is_some_and(is_entry)
                || function == options.name && ["variant", "select"].contains(&suffix)
        };
        LIBRARY.contains(&name)
            || name.match_indices('_').any(|(at, _)| is_generated(&name[..at], &name[at + 1..]))
    };
    for global in module.globals().into_iter().filter(|global| global.is_local() && is_needed(&global.name()))
    {
        global.set_name(&(global.name() + ".static"));
    }
}

/// Sanitizers and profilers instrument code in passes that unoptimized IR has not been through.
fn uninstrumented(module: &Module) -> Result<Option<Diagnostic>> {
    let functions = module.functions();
    let declares = |prefix: &str| functions.iter().any(|function| function.name().starts_with(prefix));
    let help = "compile with `llspec cc` and the same flags";
    if declares("llvm.instrprof.") {
        return Err(Diagnostic::new("the input's profile counters are not yet lowered").help(help).refused());
    }
    let lacks = |&(sanitizer, runtime): &(&str, &str)| {
        !declares(runtime)
            && functions.iter().any(|f| f.has(Place::Function, &format!("sanitize_{sanitizer}")))
    };
    let sanitizers = [("address", "__asan_"), ("thread", "__tsan_"), ("memory", "__msan_")];
    Ok(sanitizers.into_iter().find(lacks).map(|(sanitizer, _)| {
        Diagnostic::new(format!(
            "the {sanitizer} sanitizer will not check this code, as its pass has not run"
        ))
        .help(help)
    }))
}

/// Gives a symbol one name. The walk then goes through calls to an alias, and a variant, which sees only
/// declarations, does not take two names for two things.
fn use_aliasee(alias: Value) {
    let mut aliasee = alias.aliasee();
    while aliasee.is_alias() && !aliasee.is_replaceable() {
        aliasee = aliasee.aliasee();
    }
    if aliasee.is_global() && !alias.is_replaceable() && !aliasee.is_replaceable() {
        alias.replace_uses(aliasee);
    }
}

fn is_only_read(pointer: Value) -> bool {
    pointer.users().into_iter().all(|user| match user.op() {
        Some(Op::Load) => user.is_simple_access(),
        Some(Op::GetElementPtr) => is_only_read(user),
        _ => {
            user.calls_intrinsic(&["llvm.memcpy"]) && user.operand(0) != pointer && user.operand(3).is_null()
        }
    })
}

/// Clang keeps no mark on a declaration's parameter. A hole's index is the one that is passed a lane count.
fn find_index(hole: Value) {
    for call in hole.users().into_iter().filter(|user| user.called_function() == Some(hole)) {
        let caller = call.function();
        let indexes = marks::indexes(caller).into_iter().filter(|index| index.kind == IndexKind::Lanes);
        for lanes in indexes.map(|index| caller.parameters()[index.position]) {
            let is_lanes = |argument: Value| {
                let stores = || argument.pointer().users().into_iter().filter(|user| user.is_store());
                argument == lanes || argument.is_load() && stores().map(|store| store.operand(0)).eq([lanes])
            };
            if let Some(position) =
                call.arguments().into_iter().take(hole.parameters().len()).position(is_lanes)
            {
                return hole.add(Place::Parameter(position), marks::INDEX);
            }
        }
    }
}
