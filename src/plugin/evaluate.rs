//! Replaces the calls in one function.

use super::constant::{self, Writer};
use super::contain::{self, encode};
use super::counters::Counters;
use super::native::Program;
use super::reach::{Reach, Reaches, source_name};
use super::site::{self, Site};
use super::term::{Operand, Replacement, Reply, Request};
use super::{Registry, Step, replace};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::llvm::{Builder, Layout, Place, Value};
use crate::symbol::readable;
use crate::target::Variant;
use inkwell::module::Module;
use std::sync::Arc;

pub fn run<'c>(
    registry: &Registry,
    module: &Module<'c>,
    function: Value<'c>,
    variant: Option<&Variant>,
) -> Result<bool> {
    let (mut reaches, mut changed) = (Reaches::default(), false);
    for call in function.calls() {
        let Some(callee) = call.called_function().filter(|callee| !callee.is_intrinsic()) else { continue };
        let step = registry.find(&callee.name());
        if step.is_some() || is_evaluable(module, call, callee) {
            let mut call = Call { registry, module, variant, call, step, reaches: &mut reaches };
            changed |= call.replace()? || call.tabulate()?;
        }
    }
    Ok(changed)
}

/// Whether this is a plain call to an `eval` function whose body the input fixes.
fn is_evaluable(module: &Module, call: Value, callee: Value) -> bool {
    let signature = callee.value_type();
    callee.has(Place::Function, "llspec.eval")
        && site::is_fixed(callee)
        && call.called_type() == signature
        && !signature.is_variadic()
        && signature.members().into_iter().all(|ty| constant::is_plain(Layout::of(module), ty))
}

/// A call to a step, or without one to an `eval` function.
struct Call<'a, 'c> {
    registry: &'a Registry,
    module: &'a Module<'c>,
    variant: Option<&'a Variant>,
    call: Value<'c>,
    step: Option<&'a Step>,
    reaches: &'a mut Reaches<'c>,
}

impl<'a, 'c> Call<'a, 'c> {
    fn replace(&mut self) -> Result<bool> {
        let (site, reply) = self.ask(&self.call.arguments());
        match &*reply {
            Reply::Decline => Ok(false),
            Reply::Refuse { message, help } => Err(self.error(message, help.clone())),
            Reply::Replace(replacement) => replace::apply(&site, replacement)
                .map_err(|error| self.error(&format!("built invalid IR: {}", error.trim_end()), None)),
        }
    }

    /// Replaces a call in a loop with a table. A failure in a trip that the program may skip leaves the call.
    fn tabulate(&mut self) -> Result<bool> {
        let Some(counters) = Counters::of(self.call).filter(|_| self.call.ty().is_sized()) else {
            return Ok(false);
        };
        let Some(trips) = counters.arguments(self.call) else { return Ok(false) };
        let mut results = Vec::new();
        for arguments in trips {
            let (site, reply) = self.ask(&arguments);
            let result = match &*reply {
                Reply::Replace(Replacement { code: None, stores, result: Some(Operand::Constant(term)) })
                    if stores.is_empty() =>
                {
                    Writer { module: self.module, globals: &site.globals }.value(self.call.ty(), term)
                }
                Reply::Refuse { message, help }
                    if results.is_empty() && counters.start_in(self.call.block()) =>
                {
                    return Err(self.error(message, help.clone()));
                }
                _ => None,
            };
            let Some(result) = result else { return Ok(false) };
            results.push(result);
        }
        let table =
            constant::table(self.module, self.call.ty().array(results.len() as u64).aggregate(&results));
        let call = replace::as_plain_call(self.call);
        let builder = Builder::before(call);
        let entry = builder.address(call.ty(), table, &[counters.index(&builder)]);
        call.replace(builder.load(
            call.ty(),
            entry,
            Layout::of(self.module).alignment(call.ty()).min(table.alignment()),
        ));
        Ok(true)
    }

    /// What the call comes to with these arguments. The site has each global that the reply names.
    fn ask(&mut self, arguments: &[Value<'c>]) -> (Site<'a, 'c>, Arc<Reply>) {
        let mut site = Site::read(self.module, self.call, arguments);
        if self.step.is_none()
            && (site.arguments.iter().any(|term| term.value.is_none()) || site.may_overlap())
        {
            return (site, Arc::new(Reply::Decline));
        }
        let request = Request {
            arguments: site.arguments.clone(),
            signature: site::signature(Layout::of(self.module), self.call),
            globals: Vec::new(),
            memories: site.memories.clone(),
            variant: self.variant.filter(|_| self.step.is_some_and(|step| step.sees_variant)).cloned(),
        };
        // Each variant has its own copy of the code, which may be optimized further, under the same name.
        let names: Vec<_> = site
            .globals
            .iter()
            .chain([&self.call.callee()])
            .map(|&global| constant::identity(global))
            .collect();
        let registry = self.registry;
        let mut by_content = || {
            let reach = self.reaches.of(&mut site, self.step.is_none().then(|| self.call.callee()));
            site.globals.clone_from(&reach.values);
            self.reply(Request { globals: reach.globals.clone(), ..request.clone() }, &reach)
        };
        let reply = registry.by_name.get(blake3::hash(&encode(&(&names, &request))), &mut by_content);
        // Those copies may number their globals differently, and one that a pass added may have no name.
        let reply = if reply.names_global() || names.contains(&String::new()) { by_content() } else { reply };
        (site, reply)
    }

    fn reply(&self, request: Request, reach: &Reach) -> Arc<Reply> {
        let (Registry { programs, by_content, limits, .. }, callee) =
            (self.registry, self.call.callee().name());
        let code = reach.slice.as_ref().map(|slice| slice.hash.as_bytes());
        by_content.get(blake3::hash(&encode(&(source_name(&callee), code, reach.callee, &request))), || {
            let _span = tracing::info_span!("evaluate").entered();
            let program = reach
                .slice
                .as_ref()
                .map(|slice| programs.get(slice.hash, || Arc::new(Program::compile(slice))));
            let passed = request.arguments.len() - usize::from(request.signature.hidden.is_some());
            Arc::new(match (self.step, reach.callee, program.as_deref()) {
                (Some(step), ..) if step.arity == passed => (step.run)(&request, program),
                (Some(&Step { arity, .. }), ..) => {
                    let plural = if arity == 1 { "" } else { "s" };
                    Reply::refuse(
                        format!("takes {arity} argument{plural}, but the call passes {passed}"),
                        None,
                    )
                }
                (None, Some(callee), Some(Ok(program))) => {
                    contain::reply(*limits, || program.evaluate(callee, &request, *limits))
                }
                (None, _, Some(Err(problem))) => Reply::refuse(problem, None),
                _ => unreachable!("a callee to evaluate is in the slice"),
            })
        })
    }

    fn error(&self, message: &str, help: Option<String>) -> Error {
        let name = readable(source_name(&self.call.callee().name()));
        let subject = match self.step {
            Some(Step { plugin: Some(path), .. }) => format!("the step `{name}` of {}", path.display()),
            Some(_) => format!("`{name}`"),
            None => format!("cannot evaluate `{name}`: it"),
        };
        // The caller may be a clone, which the user knows by its original's name.
        let (function, variant) = (self.call.function(), self.variant.map(|variant| variant.name.clone()));
        let symbol = function.name();
        let caller = source_name(&symbol);
        let caller =
            variant.iter().find_map(|name| caller.strip_suffix(&format!("_{name}"))).unwrap_or(caller);
        let diagnostic = Diagnostic { help, variant, ..Diagnostic::new(format!("{subject} {message}")) };
        diagnostic.function(caller).at(self.call.location().or(function.location())).refused()
    }
}
