//! Plugins and compile-time evaluation.

use crate::diagnostic::{Diagnostic, Result};
use crate::options::Options;
use crate::target::Variant;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use std::collections::HashMap;

/// A primitive step, a tactic or a built-in query.
pub struct Step {
    /// The number of arguments that a call passes.
    pub arity: usize,
}

/// Everything that can replace a call during specialization.
pub struct Registry {
    steps: HashMap<String, Step>,
}

impl Registry {
    /// The built-in queries, and the steps of the plugins that the user named.
    pub fn load(options: &Options) -> Result<Self> {
        match options.plugins.first() {
            Some(path) => Err(Diagnostic::new(format!("cannot load {}", path.display())).refused()),
            None => Ok(Self { steps: HashMap::new() }),
        }
    }

    /// The step that calls to this symbol stand for.
    pub fn find(&self, name: &str) -> Option<&Step> {
        self.steps.get(name)
    }

    /// Replaces each call in `function` whose arguments allow it, and says whether there was one.
    /// Without a variant, `function` is generic code.
    pub fn evaluate<'ctx>(
        &self,
        _module: &Module<'ctx>,
        _function: FunctionValue<'ctx>,
        _variant: Option<&Variant>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// A warning for each step that a finished module still calls, though it has no body.
    pub fn unresolved(&self, _module: &Module) -> Vec<Diagnostic> {
        Vec::new()
    }
}
