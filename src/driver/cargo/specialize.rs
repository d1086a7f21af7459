//! Specializes the marked code of one link, unless the cache has the result.

use super::objects::Input;
use super::program::Program;
use super::reach::Reach;
use super::session::{Link, Session};
use super::{cut, detected};
use crate::config::Flags;
use crate::console::{self, Console};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::ModuleExt;
use crate::marks;
use crate::options::{Emit, Options, Scope};
use crate::output::File;
use inkwell::context::Context;

/// Files, and warnings.
type Made = (Vec<File>, Vec<Diagnostic>);

/// Takes the marked code out of the inputs, and returns the objects that replace it.
pub fn run(inputs: &mut [Input], session: &Session, link: &Link) -> Result<Made> {
    let mut options = Flags::parse_from(session.flags())?.options(&format!("llspec_{}", link.crate_name))?;
    // One llspec.toml serves every program of a package, and each has only some of the functions.
    options.scope = Scope::Unit;
    let wants_files = !options.emit.is_empty();
    options.emit.insert(Emit::Obj);

    let (module, mut warnings) = extract(inputs, &options, session, link)?;
    let Some(module) = module else { return Ok((Vec::new(), warnings)) };
    let (mut files, more) = specialize(&module, &options, session, link)?;
    // An explanation comes with these warnings.
    warnings.extend(more.into_iter().filter(|_| session.explanations.is_none()));
    if wants_files {
        let folder = session.folder.join(&link.crate_name);
        let all = files.iter().chain([&module]);
        console::write(all.map(|file| (folder.join(&file.name), &file.bytes[..])), &[])?;
    }
    let merged = format!("{}.o", options.name);
    files.retain(|file| file.name.ends_with(".o") && file.name != merged);
    Ok((files, warnings))
}

fn extract(
    inputs: &mut [Input],
    options: &Options,
    session: &Session,
    link: &Link,
) -> Result<(Option<File>, Vec<Diagnostic>)> {
    let context = Context::create();
    let mut program = Program::new(&context, inputs);
    let marked = program.naming(marks::rust::MARKER);
    if program.editable().next().is_none() || marked.is_empty() && options.marks.is_empty() {
        return Ok((None, Vec::new()));
    }
    program.index()?;
    let reach = Reach::of(&program, &marked, options)?;
    let Some(cut) = cut::cut(&program, &reach)? else { return Ok((None, reach.warnings)) };
    detected::fold(&cut.module, session, link)?;
    let places: Vec<_> = program.units.iter().map(|unit| unit.place).collect();
    drop(program);
    for (unit, bytes) in cut.changed {
        let (input, member) = places[unit];
        inputs[input].members[member].file.bytes = bytes;
        inputs[input].changed = true;
    }
    Ok((Some(File { name: format!("{}.bc", link.crate_name), bytes: cut.module.bitcode() }), reach.warnings))
}

fn specialize(module: &File, options: &Options, session: &Session, link: &Link) -> Result<Made> {
    let cached = session.cached(&[&module.bytes, options.arguments().join("\0").as_bytes()]);
    let inputs = std::slice::from_ref(module);
    if let Some(folder) = &session.explanations {
        let input = postcard::to_stdvec(&(inputs, options.arguments())).expect("files are plain data");
        console::write(
            [(folder.join(format!("{}-{}", link.crate_name, std::process::id())), &input[..])],
            &[],
        )?;
    }
    if let Some(made) = std::fs::read(&cached).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
        return Ok(made);
    }
    let made: Made = Console::default().contain(inputs, options, || {
        crate::specialize(inputs, options).map(|output| (output.files, output.warnings))
    })?;
    console::write([(cached, &postcard::to_stdvec(&made).expect("files are plain data")[..])], &[])?;
    Ok(made)
}
