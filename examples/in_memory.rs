//! Specializes a module in memory, and prints what became of its lane loop in each variant.

use llspec::{Emit, File, Options};

fn main() -> llspec::Result<()> {
    let input = File { name: "axpy.ll".into(), bytes: include_bytes!("../ir-fixtures/axpy.ll").into() };
    let options = Options { lanes: vec![4, 8], emit: [Emit::Lib, Emit::Header].into(), ..Options::default() };
    let output = llspec::specialize(&[input], &options)?;

    for found in output.parts.iter().flat_map(|part| &part.loops) {
        println!("{} has a loop of {} lanes", found.instance, found.width);
    }
    for file in &output.files {
        println!("{}: {} bytes", file.name, file.bytes.len());
    }
    Ok(())
}
