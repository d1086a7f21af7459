//! Follows the plan: builds the variants in parallel, and the base beside them.

mod base;
mod variant;

use crate::diagnostic::{Diagnostic, Result};
use crate::emit::code;
use crate::job::Job;
use crate::llvm::ModuleExt;
use crate::options::Emit;
use crate::output::Part;
use crate::plan::Plan;
use crate::transform::{export::Exports, merge, share::Shared};
use inkwell::context::Context;
use inkwell::module::Module;
use itertools::Itertools;
use std::num::NonZeroUsize;
use std::sync::Mutex;

/// LLVM recurses as deep as expressions nest.
const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Built {
    /// The variants in order, then the base.
    pub parts: Vec<Part>,
    /// All of them as one, if that is asked for.
    pub merged: Option<Part>,
    pub warnings: Vec<Diagnostic>,
}

/// Turns `module` into the base.
pub fn run(job: &Job, module: &Module, plan: &Plan) -> Result<Built> {
    let only = job.options.only.as_deref();
    let names = || plan.variants.iter().map(|part| part.variant.name.as_str()).chain([base::NAME]);
    if let Some(unknown) = only.filter(|&only| !names().contains(&only)) {
        let help = format!("the parts are {}", names().join(", "));
        return Err(Diagnostic::new(format!("--only names `{unknown}`, which does not exist"))
            .help(help)
            .usage());
    }
    let unfinished = job.options.emits(Emit::Unfinished);
    if unfinished && job.options.emit.len() > 1 {
        return Err(Diagnostic::new("`--emit unfinished` cannot go with other kinds").usage());
    }
    let is_idle = |name: &str| unfinished && plan.entries.is_empty() && name != base::NAME;
    let is_wanted = |name: &str| only.is_none_or(|only| only == name) && !is_idle(name);
    let merges = (unfinished || job.options.emits(Emit::Merged)) && only.is_none();
    let linkages = merges.then(|| merge::Linkages::of(module));
    let shared = tracing::info_span!("share").in_scope(|| Shared::new(job, module, plan));
    let exports = Exports::of(module, plan);

    // The widest variant takes longest, so it starts first.
    let queue = Mutex::new(
        (0..plan.variants.len()).filter(|&i| is_wanted(&plan.variants[i].variant.name)).collect_vec(),
    );
    let work = || {
        let next = || queue.lock().expect("no thread panicked").pop();
        std::iter::from_fn(next).map(|i| (i, variant::build(job, plan, i, &shared, &exports))).collect_vec()
    };
    let jobs = job.options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let results = std::thread::scope(|scope| -> Result<_> {
        let spawn = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let threads: Vec<_> = (1..jobs.min(plan.variants.len() + 1)).map(spawn).try_collect()?;
        let base = is_wanted(base::NAME).then(|| (usize::MAX, base::build(job, module, plan, &shared)));
        let mut results = work();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Ok(results.into_iter().chain(base).sorted_by_key(|&(position, _)| position))
    })?;

    let mut built = Built::default();
    for (_, result) in results {
        let (part, warnings) = result?;
        built.parts.push(part);
        built.warnings.extend(warnings);
    }
    if let Some(linkages) = linkages {
        let _stage = tracing::info_span!("merge").entered();
        let context = Context::create();
        let parts = built.parts.iter().filter_map(|part| part.bitcode.as_deref()).collect_vec();
        let merged = merge::run(&context, &parts, &shared.suffix, &linkages)?;
        built.merged = Some(match unfinished {
            true => Part { bitcode: Some(merged.bitcode()), ..Part::default() },
            false => {
                job.machine()?.run(&merged, "globaldce");
                code::merged(job, &merged)?
            }
        });
    }
    Ok(built)
}
