//! Plugins and compile-time evaluation.
//!
//! A call is read into plain data ([`site`], [`reach`]). A query, a plugin's step ([`session`]) or the callee
//! itself ([`native`]) turns that into a reply, in a child process if it is the user's code ([`contain`]).
//! The reply goes back into the IR ([`replace`]).

mod constant;
mod contain;
mod counters;
mod evaluate;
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
use crate::llvm::{ModuleExt, Value};
use crate::options::Options;
use crate::target::Variant;
use contain::Memo;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use native::Program;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use term::{Reply, Request};

/// The functions that a call passes, as native code, or the reason that there is none.
type Compiled = Arc<std::result::Result<Program, String>>;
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
    programs: Memo<Compiled>,
    /// Replies by the names of the globals in the call, and then by everything that it reaches.
    by_name: Memo<Arc<Reply>>,
    by_content: Memo<Arc<Reply>>,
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
            by_name: Memo::default(),
            by_content: Memo::default(),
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
        evaluate::run(self, module, Value::of(function), variant)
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
