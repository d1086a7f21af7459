//! Plugins and compile-time evaluation.
//!
//! A call is read into plain data ([`site`], [`reach`]). A query, a plugin's step ([`session`]) or the callee
//! itself ([`native`]) turns that into a reply, in a child process if it is the user's code ([`contain`]).
//! The reply goes back into the IR ([`replace`]).

mod constant;
mod contain;
mod load;
mod native;
mod queries;
mod reach;
mod replace;
mod session;
mod site;
mod term;

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::dynamic::child::Limits;
use crate::llvm::{Layout, ModuleExt, Place, Value};
use crate::options::Options;
use crate::symbol::readable;
use crate::target::Variant;
use contain::Memo;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use native::Program;
use reach::{Reach, Reaches};
use site::Site;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use term::{Reply, Request};

/// The functions that a call passes, as native code, or the refusal that applying one comes to.
type Compiled = Arc<std::result::Result<Program, Reply>>;
type Run = Box<dyn Fn(&Request, Option<Compiled>) -> Reply + Send + Sync>;

/// A primitive step or a tactic.
pub struct Step {
    arity: usize,
    sees_variant: bool,
    /// The plugin, as the user named it. llspec's own steps have none.
    plugin: Option<PathBuf>,
    run: Run,
}

/// Everything that can replace a call during specialization.
pub struct Registry {
    steps: HashMap<String, Step>,
    /// The steps that the input declares and does not define.
    bodiless: Vec<String>,
    limits: Limits,
    programs: Memo<std::result::Result<Program, Reply>>,
    replies: Memo<Reply>,
}

impl Registry {
    /// The built-in queries, and the steps of the plugins that the user named.
    pub fn load(options: &Options) -> Result<Self> {
        let limits = contain::limits()?;
        let mut registry = Self {
            steps: HashMap::new(),
            bodiless: Vec::new(),
            limits,
            programs: Memo::default(),
            replies: Memo::default(),
        };
        queries::register(&mut registry)?;
        for plugin in load::plugins(&options.plugins, limits)? {
            for (index, step) in plugin.steps.iter().enumerate() {
                let library = plugin.library.clone();
                let run = move |request: &Request, program| {
                    contain::reply(limits, || session::run(&library, index, request, program, limits))
                };
                let register = if step.tactic { Self::register_tactic } else { Self::register_prim_step };
                register(&mut registry, &step.name, step.arity, Some(&plugin.name), run)?;
            }
        }
        Ok(registry)
    }

    /// Adds a step that turns a call's arguments into a constant.
    fn register_prim_step<F>(&mut self, name: &str, arity: usize, plugin: Option<&Path>, f: F) -> Result<()>
    where
        F: Fn(&Request, Option<Compiled>) -> Reply + Send + Sync + 'static,
    {
        self.register(
            name,
            Step { arity, sees_variant: false, plugin: plugin.map(Into::into), run: Box::new(f) },
        )
    }

    /// Adds a step that also sees the variant, and may build IR.
    fn register_tactic<F>(&mut self, name: &str, arity: usize, plugin: Option<&Path>, f: F) -> Result<()>
    where
        F: Fn(&Request, Option<Compiled>) -> Reply + Send + Sync + 'static,
    {
        self.register(
            name,
            Step { arity, sees_variant: true, plugin: plugin.map(Into::into), run: Box::new(f) },
        )
    }

    fn register(&mut self, name: &str, step: Step) -> Result<()> {
        let owner =
            |step: &Step| step.plugin.as_ref().map_or("llspec".into(), |path| path.display().to_string());
        if let Some(first) = self.steps.get(name) {
            let message = format!(
                "the step `{name}` is registered twice: by {}, then by {}",
                owner(first),
                owner(&step)
            );
            return Err(Diagnostic::new(message).help("give one of them another name").refused());
        }
        self.steps.insert(name.into(), step);
        Ok(())
    }

    /// The step that calls to this symbol stand for.
    pub fn find(&self, name: &str) -> Option<&Step> {
        self.steps.get(name).or_else(|| self.steps.get(reach::source_name(name)))
    }

    /// Replaces each call in `function` whose arguments allow it, and says whether there was one.
    /// Without a variant, `function` is generic code.
    pub fn evaluate<'ctx>(
        &self,
        module: &Module<'ctx>,
        function: FunctionValue<'ctx>,
        variant: Option<&Variant>,
    ) -> Result<bool> {
        let (function, mut reaches, mut changed) = (Value::of(function), Reaches::default(), false);
        for call in function.calls() {
            let Some(callee) = call.called_function().filter(|callee| !callee.is_intrinsic()) else {
                continue;
            };
            let step = self.find(&callee.name());
            if step.is_none() && !is_evaluable(module, call, callee) {
                continue;
            }
            let location = call.location().or(function.location());
            let refuse = |message: &str, help| {
                let name = readable(reach::source_name(&callee.name()));
                let subject = match step {
                    Some(Step { plugin: Some(path), .. }) => {
                        format!("the step `{name}` of {}", path.display())
                    }
                    Some(_) => format!("`{name}`"),
                    None => format!("cannot evaluate `{name}`: it"),
                };
                // The caller may be a clone, which the user knows by its original's name.
                let (symbol, variant) = (function.name(), variant.map(|variant| variant.name.clone()));
                let caller = reach::source_name(&symbol);
                let caller = variant
                    .iter()
                    .find_map(|name| caller.strip_suffix(&format!("_{name}")))
                    .unwrap_or(caller);
                let diagnostic =
                    Diagnostic { help, variant, ..Diagnostic::new(format!("{subject} {message}")) };
                diagnostic.function(caller).at(location.clone()).refused()
            };
            let mut site = Site::read(module, call);
            if step.is_none()
                && (site.may_overlap() || site.arguments.iter().any(|term| term.value.is_none()))
            {
                continue;
            }
            let reach = reaches.of(&mut site, step.is_none().then_some(callee));
            match &*self.reply(&site, &reach, step, variant) {
                Reply::Decline => {}
                Reply::Refuse { message, help } => return Err(refuse(message, help.clone())),
                Reply::Replace(replacement) => {
                    changed |= replace::apply(&site, &reach.values, replacement)
                        .map_err(|error| refuse(&format!("built invalid IR: {}", error.trim_end()), None))?;
                }
            }
        }
        Ok(changed)
    }

    /// Runs the step, or without one the callee, unless that has been done for the same call before.
    fn reply(
        &self,
        site: &Site,
        reach: &Reach,
        step: Option<&Step>,
        variant: Option<&Variant>,
    ) -> Arc<Reply> {
        let request = Request {
            arguments: site.arguments.clone(),
            signature: site::signature(Layout::of(site.module), site.call),
            globals: reach.globals.clone(),
            memories: site.memories.clone(),
            variant: variant.filter(|_| step.is_some_and(|step| step.sees_variant)).cloned(),
        };
        let name = step.map(|_| site.call.callee().name());
        let code = reach.slice.as_ref().map(|slice| slice.hash.as_bytes());
        let key = blake3::hash(&contain::encode(&(
            name.as_deref().map(reach::source_name),
            code,
            reach.callee,
            &request,
        )));
        self.replies.get(key, || {
            let _span = tracing::debug_span!("evaluate", callee = site.call.callee().name()).entered();
            let program =
                reach.slice.as_ref().map(|slice| self.programs.get(slice.hash, || Program::compile(slice)));
            let passed = request.arguments.len() - usize::from(request.signature.hidden.is_some());
            match (step, reach.callee, program.as_deref()) {
                (Some(step), ..) if step.arity == passed => (step.run)(&request, program),
                (Some(step), ..) => {
                    let plural = if step.arity == 1 { "" } else { "s" };
                    Reply::refuse(
                        format!("takes {} argument{plural}, but the call passes {passed}", step.arity),
                        None,
                    )
                }
                (None, Some(callee), Some(Ok(program))) => {
                    contain::reply(self.limits, || program.evaluate(callee, &request, self.limits))
                }
                (None, _, Some(Err(refusal))) => refusal.clone(),
                _ => unreachable!("a callee to evaluate is in the slice"),
            }
        })
    }

    /// Notes which steps have no fallback in the input, which a variant's own module does not show.
    pub fn with_input(self, input: &Module) -> Self {
        let declared =
            input.functions().into_iter().filter(|function| function.is_declaration()).map(Value::name);
        Self { bodiless: declared.filter(|name| self.find(name).is_some()).collect(), ..self }
    }

    /// A warning for each such step that a finished module still calls.
    pub fn unresolved(&self, module: &Module) -> Vec<Diagnostic> {
        let warn = |name: &String| {
            let call = module.named(name)?.users().into_iter().find(|user| user.is_call())?;
            let message =
                format!("a call to the step `{name}` is left for run time, and no input defines `{name}`");
            let help = "link a definition, or write a fallback marked LLSPEC_STEP; one that aborts will do if it never runs";
            Some(Diagnostic::new(message).at(call.location()).help(help))
        };
        self.bodiless.iter().filter_map(warn).collect()
    }
}

/// Whether this is a call to an `eval` function that the input fixes, and may have constant arguments.
fn is_evaluable(module: &Module, call: Value, callee: Value) -> bool {
    let signature = callee.value_type();
    callee.has(Place::Function, "llspec.eval")
        && site::is_fixed(callee)
        && call.called_type() == signature
        && !signature.is_variadic()
        && call.arguments().iter().all(|argument| argument.is_constant() || argument.ty().is_pointer())
        && signature.members().into_iter().all(|ty| constant::is_plain(Layout::of(module), ty))
}
