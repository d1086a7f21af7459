//! The files that llspec writes.

mod archive;
pub mod code;
pub mod view;

use crate::diagnostic::Result;
use crate::job::Job;
use crate::options::Emit;
use crate::output::{File, Part};

pub fn files(job: &Job, parts: &[Part], merged: Option<Part>) -> Result<Vec<File>> {
    let (options, name) = (job.options, &job.options.name);
    let each = |extension: &str, form: fn(&Part) -> Option<Vec<u8>>| -> Vec<File> {
        let file = |part: &Part| {
            Some(File { name: format!("{name}.{}.{extension}", part.name), bytes: form(part)? })
        };
        parts.iter().filter_map(file).collect()
    };
    let objects = each("o", |part| part.object.clone());
    let mut files = Vec::new();
    if options.emits(Emit::Ll) {
        files.extend(each("ll", |part| part.ir.clone().map(String::into_bytes)));
    }
    if options.emits(Emit::Bc) {
        files.extend(each("bc", |part| part.bitcode.clone()));
    }
    if options.emits(Emit::Asm) {
        files.extend(each("s", |part| part.assembly.clone().map(String::into_bytes)));
    }
    if options.emits(Emit::Lib) && options.only.is_none() {
        files.push(File { name: format!("lib{name}.a"), bytes: archive::of(&job.platform, &objects)? });
    }
    if options.emits(Emit::Obj) {
        files.extend(objects);
    }
    let Part { object, bitcode, .. } = merged.unwrap_or_default();
    files.extend(object.map(|bytes| File { name: format!("{name}.o"), bytes }));
    files.extend(bitcode.map(|bytes| File { name: format!("{name}.bc"), bytes }));
    Ok(files)
}
