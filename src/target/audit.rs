//! Checks finished x86 code against the features that the dispatcher tests.

use super::detect::x86::llvm_name;
use super::{Arch, Format, Platform, Target};
use crate::diagnostic::{Diagnostic, Result};
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, Instruction, Mnemonic};
use itertools::Itertools;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use std::collections::BTreeSet;

/// Refuses an object with an instruction that its target lacks. The `guarded` functions have their own
/// target attribute or inline asm, so that the check is the user's to make.
pub fn check(
    platform: &Platform,
    variant_name: &str,
    target: &Target,
    object: &[u8],
    guarded: &BTreeSet<String>,
) -> Result<()> {
    if platform.arch != Arch::X86_64 {
        return Ok(());
    }
    let unreadable =
        |error| Diagnostic::new(format!("cannot read the object: {error}")).variant(variant_name).bug();
    let lacking = CpuidFeature::values().map(|feature| llvm_name(feature).filter(|name| !target.has(name)));
    let lacking = lacking.collect_vec();
    for (symbol, code) in functions(object).map_err(unreadable)? {
        let name = if platform.format == Format::MachO {
            symbol.strip_prefix('_').unwrap_or(symbol)
        } else {
            symbol
        };
        if guarded.contains(name) || guarded.contains(&format!("\u{1}{symbol}")) {
            continue;
        }
        for instruction in instructions(code, platform.format) {
            let unless = |feature| (!target.has(feature)).then_some(feature);
            let missing = match instruction.mnemonic() {
                // LLVM writes `rep bsf` where both mean the same, and the dispatcher guards its own XGETBV.
                Mnemonic::Tzcnt | Mnemonic::Xgetbv => None,
                Mnemonic::Lahf | Mnemonic::Sahf => unless("sahf"),
                Mnemonic::Crc32 => unless("crc32").and(unless("sse4.2")),
                _ => instruction.cpuid_features().iter().find_map(|&feature| lacking[feature as usize]),
            };
            if let Some(feature) = missing {
                let mnemonic = format!("{:?}", instruction.mnemonic()).to_lowercase();
                let message = format!("`{mnemonic}` needs `{feature}`, which the dispatcher does not check");
                let help = format!("add `+{feature}` to the variant's features");
                return Err(Diagnostic::new(message)
                    .function(name)
                    .variant(variant_name)
                    .help(help)
                    .refused());
            }
        }
    }
    Ok(())
}

/// Each function's symbol and code. Where symbols have no size, a function ends at the next one.
fn functions(bytes: &[u8]) -> object::Result<Vec<(&str, &[u8])>> {
    let file = object::File::parse(bytes)?;
    let symbols = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    let placed = symbols.filter_map(|symbol| Some((symbol.section_index()?, symbol)));
    let placed = placed.sorted_by_key(|(section, symbol)| (section.0, symbol.address())).collect_vec();
    let mut functions = Vec::new();
    for (position, (index, symbol)) in placed.iter().enumerate() {
        let section = file.section_by_index(*index)?;
        let next = placed.get(position + 1).filter(|(next, _)| next == index);
        let end = next.map_or(section.address() + section.size(), |(_, next)| next.address());
        let size =
            if file.format() == object::BinaryFormat::Elf { symbol.size() } else { end - symbol.address() };
        if section.kind() == SectionKind::Text {
            functions.push((symbol.name()?, section.data_range(symbol.address(), size)?.unwrap_or_default()));
        }
    }
    Ok(functions)
}

/// Decodes a function, up to its jump tables or to an encoding that is newer than the decoder.
fn instructions(code: &[u8], format: Format) -> impl Iterator<Item = Instruction> {
    let mut end = u64::MAX;
    Decoder::new(64, code, DecoderOptions::NONE).into_iter().take_while(move |instruction| {
        // Only ELF keeps jump tables out of the text. An address that awaits relocation is the next one.
        let takes_address = instruction.mnemonic() == Mnemonic::Lea && instruction.is_ip_rel_memory_operand();
        if format != Format::Elf
            && takes_address
            && instruction.ip_rel_memory_address() > instruction.next_ip()
        {
            end = end.min(instruction.ip_rel_memory_address());
        }
        instruction.ip() < end && !instruction.is_invalid()
    })
}
