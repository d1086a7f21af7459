//! Views of the plan: the header, the higher-order form, and what shows users the result.

mod dot;
mod explain;
mod header;
mod higher;
mod page;
mod report;

pub use explain::explain;
pub use header::BANNER;

use crate::diagnostic::Result;
use crate::job::Job;
use crate::llvm::debug;
use crate::options::{Emit, Options};
use crate::output::{File, Part};
use crate::plan::Plan;
use inkwell::module::Module;

/// Debug info whose compiler recorded these flags is there for the header alone, and goes into no object.
pub const TYPES_ONLY: &str = "llspec-types-only";

/// What the views need from the input, taken before anything changes it.
pub struct Views {
    files: Vec<File>,
    generic: Option<page::Listings>,
}

impl Views {
    pub fn of_input(job: &Job, module: &Module, plan: &Plan) -> Result<Self> {
        let options = job.options;
        let _stage = tracing::info_span!("views").entered();
        let header = options.emits(Emit::Header).then(|| file(plan, "h", header::header(module, plan)));
        debug::keep_only_locations(module, TYPES_ONLY);
        let higher =
            options.emits(Emit::Higher).then(|| file(plan, "higher.ll", higher::higher(module, plan)));
        let machine = options.emits(Emit::Html).then(|| job.machine()).transpose()?;
        let generic = machine.map(|machine| page::generic(&machine, module, plan));
        Ok(Self { files: header.into_iter().chain(higher).collect(), generic })
    }

    pub fn files(mut self, plan: &Plan, parts: &[Part], options: &Options) -> Vec<File> {
        let _stage = tracing::info_span!("views").entered();
        self.files.extend(options.emits(Emit::Dot).then(|| file(plan, "dot", dot::dot(plan, parts))));
        self.files.extend(options.emits(Emit::Json).then(|| file(plan, "json", report::json(plan, parts))));
        self.files.extend(self.generic.map(|generic| file(plan, "html", page::page(&generic, plan, parts))));
        self.files
    }
}

fn file(plan: &Plan, extension: &str, text: String) -> File {
    File { name: format!("{}.{extension}", plan.name), bytes: text.into() }
}
