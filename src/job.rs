//! What every phase reads and none changes.

use crate::diagnostic::Result;
use crate::llvm::{Machine, ModuleExt, Place, Value};
use crate::marks;
use crate::options::{Mark, Options};
use crate::plugin::Registry;
use crate::target::{Platform, Target, Variant};
use inkwell::module::Module;
use inkwell::targets::CodeModel;
use itertools::Itertools;

/// Propagates constants and drops the branches that they decide, and does little else.
const FOLD: &str = "sroa,early-cse,sccp,instsimplify,simplifycfg";

pub struct Job<'a> {
    pub options: &'a Options,
    pub platform: Platform,
    /// What the input was compiled for.
    pub baseline: Target,
    pub registry: Registry,
    /// Whether the input has anything to evaluate at build time.
    pub evaluates: bool,
    /// Whether the input is from `-O0`, where clang puts `optnone` and `noinline` on everything.
    pub unoptimized: bool,
    code_model: CodeModel,
}

impl<'a> Job<'a> {
    pub fn new(module: &Module, options: &'a Options) -> Result<Self> {
        let platform = Platform::new(&module.get_triple().as_str().to_string_lossy(), options.freestanding)?;
        let functions = module.functions();
        let defined = || functions.iter().copied().filter(|function| !function.is_declaration());
        let baseline = baseline(&platform, defined());
        let unoptimized = defined().any(|f| marks::mark(f).is_some() && f.has(Place::Function, "optnone"));
        let code_model = match module.flag("Code Model") {
            Some(2) => CodeModel::Kernel,
            Some(3) => CodeModel::Medium,
            Some(4) => CodeModel::Large,
            _ => CodeModel::Default,
        };
        let registry = Registry::load(options)?.with_input(module);
        let job = Self { options, platform, baseline, registry, evaluates: false, unoptimized, code_model };
        Ok(Self { evaluates: functions.iter().any(|&function| job.is_evaluated(function)), ..job })
    }

    /// Each thread needs its own. A function's attributes override its target, which is the baseline.
    pub fn machine(&self) -> Result<Machine> {
        let features = self.baseline.features.iter().map(|feature| format!("+{feature}")).join(",");
        Machine::new(&self.platform.triple, &self.baseline.cpu, &features, self.code_model)
    }

    /// What a function's attributes let it use.
    pub fn target_of(&self, function: Value) -> Target {
        target(&self.platform, function)
    }

    /// Whether calls to this function may be replaced at build time.
    pub fn is_evaluated(&self, function: Value) -> bool {
        marks::mark(function) == Some(Mark::Eval) || self.registry.find(&function.name()).is_some()
    }

    /// Folds constants and evaluates calls until nothing changes.
    pub fn fold<'c>(
        &self,
        machine: &Machine,
        module: &Module<'c>,
        function: Value<'c>,
        variant: Option<&Variant>,
    ) -> Result<()> {
        loop {
            machine.run_on(function, FOLD);
            if !self.evaluates || !self.registry.evaluate(module, function.as_function(), variant)? {
                return Ok(());
            }
        }
    }
}

/// What every function may use. Those with their own `target` attribute ask for more than the rest.
fn baseline<'c>(platform: &Platform, functions: impl Iterator<Item = Value<'c>>) -> Target {
    let targets =
        functions.unique_by(|&f| attributes(f)).map(|function| target(platform, function)).collect_vec();
    let least = targets.iter().find(|least| targets.iter().all(|other| other.covers(least)));
    least.cloned().unwrap_or_else(|| {
        let features = targets.first().into_iter().flat_map(|first| &first.features);
        let common = features.filter(|feature| targets.iter().all(|other| other.has(feature)));
        platform.target("", &common.map(|feature| format!("+{feature}")).join(","))
    })
}

fn attributes(function: Value) -> [String; 2] {
    ["target-cpu", "target-features"]
        .map(|name| function.attribute(Place::Function, name).unwrap_or_default())
}

fn target(platform: &Platform, function: Value) -> Target {
    let [cpu, features] = attributes(function);
    let mut target = platform.target(&cpu, &features);
    target.tune = function.attribute(Place::Function, "tune-cpu");
    target
}

/// Lets the optimizer into a function from `-O0`.
pub fn allow_optimization(function: Value) {
    if function.has(Place::Function, "optnone") {
        function.remove(Place::Function, "optnone");
        function.remove(Place::Function, "noinline");
    }
}
