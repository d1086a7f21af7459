//! The unmarked functions below a `multiversion` mark, and which of them are worth cloning.

use super::gain::Gain;
use super::targets::{Source, Targets, functions_in};
use super::{is_kept, is_replaceable, pointers, warm};
use crate::job::Job;
use crate::llvm::{Place, Value};
use crate::marks;
use crate::options::Mark;
use indexmap::{IndexMap, IndexSet};
use inkwell::module::{Linkage, Module};
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// A call compares its pointer with at most this many functions. Each costs it about a cycle.
const GUESSES: usize = 8;

/// What one or more `multiversion` functions may call when nothing goes wrong.
#[derive(Default)]
pub struct Reach<'c> {
    nodes: IndexMap<Node<'c>, Facts<'c>>,
    warm_calls: HashSet<Value<'c>>,
    /// The indirect ones, each with the nodes of its sources.
    indirect: HashMap<Value<'c>, Vec<usize>>,
    /// Unmarked functions that become dispatchers, since no guess would catch the calls to them.
    pub dispatched: IndexSet<Value<'c>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'c> {
    Function(Value<'c>),
    /// It stands between many calls and many targets, so that the graph stays linear in size.
    Source(Source<'c>),
}

#[derive(Default)]
struct Facts<'c> {
    /// Its own, and that of everything below it.
    gain: Gain,
    callers: Vec<usize>,
    /// A source's functions. Once gains are known, only those that have one.
    targets: Vec<Value<'c>>,
    /// Whether the optimizer is sure to inline the function, so long as no other caller shares it.
    follows_caller: bool,
}

impl<'c> Reach<'c> {
    pub fn below(job: &Job, module: &Module<'c>, marked: &[Value<'c>]) -> Self {
        let roots =
            marked.iter().filter(|&&f| marks::mark(f) == Some(Mark::Multiversion) && !f.is_declaration());
        let nodes = roots.map(|&root| (Node::Function(root), Facts::default())).collect();
        let (mut reach, targets) = (Self { nodes, ..Self::default() }, Targets::new(module));
        let may_be_target = |&f: &Value| {
            can_clone(module, f)
                && marks::indexes(f).is_empty()
                && !job.is_evaluated(f)
                && marks::mark(f) != Some(Mark::Inline)
        };
        let (mut next, mut mentioned, mut handed_out) = (0, IndexSet::new(), Vec::new());
        while let Some((&node, _)) = reach.nodes.get_index(next) {
            match node {
                Node::Function(function) => {
                    let known = mentioned.len();
                    reach.visit(job, module, &targets, (next, function), &mut mentioned);
                    let named = mentioned[known..].iter().flat_map(|&global| functions_in(global));
                    for function in named.filter(may_be_target) {
                        reach.nodes.entry(Node::Function(function)).or_default();
                        handed_out.push(function);
                    }
                }
                Node::Source(source) => {
                    let functions = targets.of(source).into_iter().filter(may_be_target).collect_vec();
                    functions.iter().for_each(|&function| _ = reach.link(next, Node::Function(function)));
                    reach.nodes[next].targets = functions;
                }
            }
            next += 1;
        }
        reach.spread_gains();
        reach.choose_dispatched(handed_out);
        reach
    }

    /// Notes what a function gains, what it calls, and the globals that it names for any other purpose.
    fn visit(
        &mut self,
        job: &Job,
        module: &Module<'c>,
        targets: &Targets<'_, 'c>,
        (node, function): (usize, Value<'c>),
        mentioned: &mut IndexSet<Value<'c>>,
    ) {
        let blocks = warm::blocks(function);
        let mut gain = Gain::within(&blocks);
        for instruction in blocks.iter().flat_map(|block| block.instructions()) {
            let is_call = instruction.is_call();
            let operands = instruction.operands().take(instruction.operand_count() - usize::from(is_call));
            let named = operands.filter(|operand| operand.is_global() || operand.is_constant_expression());
            mentioned.extend(named.flat_map(Value::globals_within));
            if !is_call || instruction.call_has(Place::Function, "cold") {
                continue;
            }
            self.warm_calls.insert(instruction);
            match instruction.called_function() {
                Some(callee) if job.is_evaluated(callee) => gain = gain.with(Gain::ALWAYS),
                Some(callee) if callee.is_declaration() => {
                    gain = gain.with(if is_kept(callee) { Gain::ALWAYS } else { Gain::default() });
                }
                Some(callee) if is_kept(callee) || self.is_open(callee) || can_clone(module, callee) => {
                    self.link(node, Node::Function(callee));
                }
                // A bundle, such as one that authenticates the pointer, may not hold for a clone.
                None if !instruction.callee().is_constant()
                    && !instruction.callee().is_inline_asm()
                    && instruction.bundle_count() == 0 =>
                {
                    let sources = targets.sources(instruction).into_iter();
                    let sources = sources.map(|source| self.link(node, Node::Source(source))).collect();
                    self.indirect.insert(instruction, sources);
                }
                _ => {}
            }
        }
        let facts = &mut self.nodes[node];
        // Generic code can call a `multiversion` function, through its dispatcher.
        let is_special = marks::mark(function).is_some_and(|mark| mark != Mark::Multiversion)
            || !marks::indexes(function).is_empty();
        facts.gain = if is_special { gain.with(Gain::ALWAYS) } else { gain };
        facts.follows_caller =
            function.is_local() && !function.has(Place::Function, "noinline") && function.users().len() == 1;
    }

    fn link(&mut self, caller: usize, callee: Node<'c>) -> usize {
        let entry = self.nodes.entry(callee);
        let position = entry.index();
        entry.or_default().callers.push(caller);
        position
    }

    /// A caller needs a clone wherever its callee has one.
    fn spread_gains(&mut self) {
        let mut pending = (0..self.nodes.len()).collect_vec();
        while let Some(callee) = pending.pop() {
            for at in 0..self.nodes[callee].callers.len() {
                let caller = self.nodes[callee].callers[at];
                let gain = self.nodes[caller].gain.with(self.nodes[callee].gain);
                pending.extend(
                    (std::mem::replace(&mut self.nodes[caller].gain, gain) != gain).then_some(caller),
                );
            }
        }
    }

    /// Only a large gain pays for a dispatcher's jump.
    fn choose_dispatched(&mut self, mut candidates: Vec<Value<'c>>) {
        let targets: HashSet<Value> = self.nodes.values().flat_map(|facts| &facts.targets).copied().collect();
        // What no call here reaches is called from outside: by a thread, OpenMP or `qsort`.
        candidates.retain(|function| !targets.contains(function));
        for source in 0..self.nodes.len() {
            let mut targets = std::mem::take(&mut self.nodes[source].targets);
            targets.retain(|&target| self.gain(target) != Gain::default());
            // A guess that is cut short keeps the large gains.
            targets.sort_by_key(|&target| !self.gain(target).overlaps(Gain::LARGE));
            self.nodes[source].targets = targets;
        }
        let guessed = self.indirect.iter().filter(|(call, _)| pointers::table_reads(**call).is_none());
        let crowded =
            guessed.flat_map(|(_, sources)| sources).filter(|&&s| self.nodes[s].targets.len() > GUESSES);
        candidates.extend(crowded.sorted().dedup().flat_map(|&source| &self.nodes[source].targets));
        candidates.retain(|&function| self.gain(function).overlaps(Gain::LARGE) && can_dispatch(function));
        self.dispatched = candidates.into_iter().collect();
        for facts in self.nodes.values_mut().filter(|facts| facts.targets.len() > GUESSES) {
            facts.targets.sort_by_key(|target| self.dispatched.contains(target));
        }
    }

    fn gain(&self, function: Value<'c>) -> Gain {
        self.nodes.get(&Node::Function(function)).map(|facts| facts.gain).unwrap_or_default()
    }

    /// Whether the walk goes on through the unmarked functions that this one calls.
    pub fn is_open(&self, function: Value<'c>) -> bool {
        self.nodes.contains_key(&Node::Function(function))
    }

    /// Whether a direct call should go to a clone, in a variant that offers these gains.
    pub fn is_worth_cloning(&self, call: Value<'c>, callee: Value<'c>, offered: Gain) -> bool {
        let is_worth = |facts: &Facts| facts.gain.overlaps(offered) || facts.follows_caller;
        self.warm_calls.contains(&call)
            && (self.nodes.get(&Node::Function(callee)).is_some_and(is_worth)
                || self.dispatched.contains(&callee))
    }

    /// The functions whose clones an indirect call should reach: all of a table's, or a few to compare with.
    pub fn targets(&self, call: Value<'c>, is_table: bool, offered: Gain) -> Vec<Value<'c>> {
        let of_source = |&source: &usize| {
            let all = &self.nodes[source].targets;
            let is_crowded = !is_table && all.len() > GUESSES;
            all.iter().copied().take_while(move |target| !(is_crowded && self.dispatched.contains(target)))
        };
        let all = self.indirect.get(&call).into_iter().flatten().flat_map(of_source);
        let gaining = all.filter(|&target| self.gain(target).overlaps(offered)).unique();
        gaining.take(if is_table { usize::MAX } else { GUESSES }).collect()
    }
}

/// Other conventions, such as an interrupt handler's, promise to keep registers that a variant may use.
fn can_dispatch(function: Value) -> bool {
    const C_AND_FAST: [u32; 2] = [0, 8];
    marks::mark(function).is_none()
        && function.linkage() != Linkage::AvailableExternally
        && !function.value_type().is_variadic()
        && C_AND_FAST.contains(&function.convention())
}

/// Whether an unmarked function can have a clone that means the same, and is not marked as seldom run.
pub fn can_clone(module: &Module, function: Value) -> bool {
    function.is_defined_function()
        && !is_replaceable(module, function)
        && !["naked", "cold", "noduplicate"].iter().any(|name| function.has(Place::Function, name))
}
