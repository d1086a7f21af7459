//! Walks the call graph from the entries, making an instance for each function and set of index values.

use super::gain::Gain;
use super::probe::{self, Site};
use super::reach::{Reach, can_clone};
use super::*;
use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{Machine, ModuleExt, Place, Value};
use crate::marks::name::Names;
use crate::options::Scope;
use crate::target::Variant;
use std::collections::HashMap;

type Values = Vec<Option<IndexValue>>;
type Key<'c> = (Value<'c>, Values);

pub struct Walker<'a, 'c> {
    job: &'a Job<'a>,
    module: &'a Module<'c>,
    machine: Machine,
    reach: Reach<'c>,
    /// The symbol that replaces a function, by the variant's name.
    overrides: HashMap<(String, Value<'c>), String>,
    /// Variants share these, unless an evaluation can tell them apart.
    probed: HashMap<Key<'c>, Vec<Site<'c>>>,
    pub warnings: IndexSet<Diagnostic>,
}

/// One variant's instances so far.
struct Found<'c> {
    variant: Variant,
    offered: Gain,
    instances: IndexMap<Key<'c>, Instance>,
    counts: HashMap<Value<'c>, usize>,
}

impl<'a, 'c> Walker<'a, 'c> {
    pub fn new(job: &'a Job, module: &'a Module<'c>, reach: Reach<'c>, variants: &[Variant]) -> Result<Self> {
        let mut overrides = HashMap::new();
        for wanted in &job.options.overrides {
            if variants.iter().all(|variant| variant.name != wanted.variant) {
                let known = variants.iter().map(|variant| &variant.name).join(", ");
                let message =
                    format!("--override names the variant `{}`, which does not exist", wanted.variant);
                return Err(Diagnostic::new(message).help(format!("the variants are {known}")).usage());
            }
            let function = match Names::of(module).within(job.options.scope, &wanted.function)?[..] {
                [] => continue,
                [function] => function,
                _ => {
                    let message =
                        format!("--override names `{}`, which is several functions", wanted.function);
                    let help = "give its symbol, or its name with the parameters";
                    return Err(Diagnostic::new(message).help(help).usage());
                }
            };
            // The file that defines it has the mark.
            if job.options.scope == Scope::Unit && function.is_declaration() && !is_kept(function) {
                continue;
            }
            if !is_kept(function) {
                let problem = Diagnostic::new("only a `specialize` function can be overridden")
                    .function(&function.name());
                return Err(problem
                    .at(marks::location(function))
                    .help("mark it `llspec.specialize`")
                    .refused());
            }
            overrides.insert((wanted.variant.clone(), function), wanted.symbol.clone());
        }
        let (machine, probed, warnings) = (job.machine()?, HashMap::new(), IndexSet::new());
        Ok(Self { job, module, machine, reach, overrides, probed, warnings })
    }

    /// Plans one variant, and adds its instance to each entry.
    pub fn walk(&mut self, variant: Variant, entries: &mut [Entry]) -> Result<VariantPlan> {
        if self.job.evaluates {
            self.probed.clear();
        }
        let offered = Gain::offered(&self.job.baseline, &variant.target);
        let mut found = Found { variant, offered, instances: IndexMap::new(), counts: HashMap::new() };
        for entry in entries {
            let function = self.module.named(&entry.function).expect("an entry's function");
            entry.instances.push(self.enter(&mut found, function)?);
        }
        let mut next = 0;
        while let Some((key, instance)) = found.instances.get_index(next) {
            if !matches!(instance.role, Role::Overridden(_)) {
                let key = key.clone();
                self.visit(&mut found, next, &key)?;
            }
            next += 1;
            limits::check_instances(next, &found.variant)?;
        }
        let unused = self
            .overrides
            .keys()
            .filter(|(name, f)| *name == found.variant.name && !found.counts.contains_key(f));
        let unused = unused.filter(|(_, f)| self.job.options.scope == Scope::Library || !f.is_declaration());
        for function in unused.map(|(_, function)| function.name()).sorted() {
            let warning = Diagnostic::new("an override has no effect, because no entry reaches the function");
            self.warnings.insert(warning.function(&function).variant(&found.variant.name));
        }
        Ok(VariantPlan { variant: found.variant, instances: found.instances.into_values().collect() })
    }

    /// The instance that a dispatcher calls. It goes on to one for the values of the named indexes.
    fn enter(&mut self, found: &mut Found<'c>, function: Value<'c>) -> Result<usize> {
        let (indexes, types) = (marks::indexes(function), function.value_type().parameters());
        let lanes = limits::lane_values(function, &indexes, &found.variant)?;
        let root = self.instance(found, function, lanes.clone())?;
        let choices = indexes.iter().zip(&lanes).map(|(index, fixed)| match &index.kind {
            IndexKind::Named(name) if self.job.options.indexes.contains_key(name) => {
                let value = |&number: &i64| IndexValue::of(types[index.position].constant(number));
                self.job.options.indexes[name].iter().map(value).unique().collect()
            }
            _ => vec![fixed.clone()],
        });
        // A variadic function cannot pass its arguments on.
        if !function.value_type().is_variadic() && found.instances[root].role == Role::Kept {
            let refined = choices.multi_cartesian_product().filter(|values| *values != lanes).collect_vec();
            found.instances[root].refinements =
                refined.into_iter().map(|values| self.instance(found, function, values)).try_collect()?;
        }
        Ok(root)
    }

    /// Decides where each call of an instance goes.
    fn visit(&mut self, found: &mut Found<'c>, position: usize, key: &Key<'c>) -> Result<()> {
        if !self.probed.contains_key(key) {
            let sites = probe::sites(self.job, &self.machine, self.module, &found.variant, key.0, &key.1)?;
            self.probed.insert(key.clone(), sites);
        }
        let mut indirect = IndexSet::new();
        for site in self.probed[key].clone() {
            if site.callee.is_function() {
                let callee = self.follow(found, key, &site)?;
                let (function, location) = (site.callee.name(), site.call.location());
                found.instances[position].calls.push(Call {
                    site: site.position,
                    function,
                    callee,
                    location,
                });
                continue;
            }
            let is_table = pointers::table_reads(site.call).is_some();
            let targets = self.reach.targets(site.call, is_table, found.offered).into_iter();
            let targets: Vec<usize> =
                targets.map(|target| self.instance(found, target, Vec::new())).try_collect()?;
            indirect.extend(targets.iter().copied());
            found.instances[position].indirect_calls.extend(match is_table {
                _ if targets.is_empty() => None,
                true => Some(IndirectCall::Table { site: site.position }),
                false => Some(IndirectCall::Guess { site: site.position, targets }),
            });
        }
        found.instances[position].indirect = indirect.into_iter().collect();
        Ok(())
    }

    /// Decides where a call goes.
    fn follow(
        &mut self,
        found: &mut Found<'c>,
        (caller, fixed): &Key<'c>,
        site: &Site<'c>,
    ) -> Result<Callee> {
        let callee = site.callee;
        let left = |why| Ok(Callee::Left(why));
        let complain = |message: &str, help: &str| {
            Diagnostic::new(message.replace("{}", &crate::symbol::readable(&callee.name())))
                .function(&caller.name())
                .at(site.call.location().or_else(|| marks::location(*caller)))
                .help(help)
        };
        if self.job.is_evaluated(callee) {
            return left(Why::Unmarked);
        }
        if marks::mark(callee).is_none() {
            let is_callback = fixed.contains(&Some(IndexValue::Function(callee.name())));
            let gains = self.reach.is_worth_cloning(site.call, callee, found.offered);
            return match () {
                () if callee.is_declaration() => left(Why::NoBody),
                () if !is_callback && !self.reach.is_open(*caller) => left(Why::Unmarked),
                () if is_replaceable(self.module, callee) => left(Why::Replaceable),
                () if !(gains || is_callback && can_clone(self.module, callee)) => left(Why::NoGain),
                () => Ok(Callee::Instance(self.instance(found, callee, vec![None; site.values.len()])?)),
            };
        }
        let indexes = marks::indexes(callee);
        let lanes_only =
            indexes.iter().zip(&site.values).map(|(i, v)| v.clone().filter(|_| i.kind == IndexKind::Lanes));
        let lanes_only = lanes_only.collect_vec();
        if self.replacement(&found.variant, callee, &lanes_only).is_some() {
            return Ok(Callee::Instance(self.instance(found, callee, lanes_only)?));
        }
        if callee.is_declaration() {
            let is_hole = is_kept(callee) && self.job.options.scope == Scope::Library;
            if is_hole && has_own_lanes(&found.variant, &indexes, &lanes_only) {
                let name = &found.variant.name;
                let help = format!(
                    "give the file that defines it as an input too, or add --override {name}:{}=SYMBOL",
                    callee.name()
                );
                return Err(complain("`{}` has no body, and the variant does not fill it", &help)
                    .variant(name)
                    .refused());
            }
            return left(Why::NoBody);
        }
        if is_replaceable(self.module, callee) {
            return left(Why::Replaceable);
        }
        if indexes
            .iter()
            .zip(&site.values)
            .any(|(index, value)| index.kind == IndexKind::Lanes && value.is_none())
        {
            let help = "pass a constant, or an expression in the caller's index";
            self.warnings.insert(complain(
                "the index of `{}` is known only at run time, so the generic function is called",
                help,
            ));
            return left(Why::RunTimeIndex);
        }
        let is_new = !found.instances.contains_key(&(callee, site.values.clone()));
        if is_new
            && limits::has_enough(
                found.counts.get(&callee).map_or(0, |&count| count),
                &site.values,
                &found.variant,
            )
        {
            let help = "end the recursion with a test of the index alone";
            self.warnings.insert(complain(
                "`{}` has too many instances, so the generic function is called from here on",
                help,
            ));
            return left(Why::TooManyInstances);
        }
        Ok(Callee::Instance(self.instance(found, callee, site.values.clone())?))
    }

    /// The override of a function, which stands for it at the variant's own lane count.
    fn replacement(&self, variant: &Variant, function: Value<'c>, values: &Values) -> Option<String> {
        let symbol = self.overrides.get(&(variant.name.clone(), function))?;
        has_own_lanes(variant, &marks::indexes(function), values).then(|| symbol.clone())
    }

    fn instance(&mut self, found: &mut Found<'c>, function: Value<'c>, values: Values) -> Result<usize> {
        let key = (function, values.clone());
        if let Some(position) = found.instances.get_index_of(&key) {
            return Ok(position);
        }
        let role = match (self.replacement(&found.variant, function, &values), marks::mark(function)) {
            (Some(symbol), _) => Role::Overridden(symbol),
            (None, Some(Mark::Inline)) => Role::Inlined,
            (None, Some(_)) => Role::Kept,
            (None, None) => Role::Reached,
        };
        let (symbol, exported) = symbols::of(self.module, &found.variant, function, &values, &role)?;
        if function.has(Place::Function, "naked") {
            let problem = Diagnostic::new("a naked function cannot be cloned").function(&function.name());
            return Err(problem.at(marks::location(function)).help("remove its llspec mark").refused());
        }
        *found.counts.entry(function).or_default() += 1;
        let instance = Instance {
            function: function.name(),
            values,
            symbol,
            role,
            exported,
            calls: Vec::new(),
            refinements: Vec::new(),
            indirect: Vec::new(),
            indirect_calls: Vec::new(),
        };
        Ok(found.instances.insert_full(key, instance).0)
    }
}

/// Whether these values fix the variant's own lane count, and nothing else.
fn has_own_lanes(variant: &Variant, indexes: &[Index], values: &Values) -> bool {
    let own = Some(IndexValue::Integer(variant.lanes.into()));
    indexes
        .iter()
        .zip(values)
        .all(|(index, value)| if index.kind == IndexKind::Lanes { *value == own } else { value.is_none() })
}
