//! Checks finished x86 code against the features that the dispatcher tests.

use super::detect::x86::audited;
use super::{Arch, Format, Platform, Target};
use crate::diagnostic::{Diagnostic, Result};
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, Instruction, Mnemonic};
use itertools::Itertools;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

/// Refuses an object with an instruction that `target` lacks, unless `is_guarded` says of the function and
/// the feature that the check is the user's to make.
pub fn check(
    platform: &Platform,
    target: &Target,
    object: &[u8],
    is_guarded: impl Fn(&str, &str) -> bool,
) -> Result<()> {
    if platform.arch != Arch::X86_64 {
        return Ok(());
    }
    let mut lacking = vec![None; CpuidFeature::values().len()];
    for (feature, name) in audited().filter(|(_, name)| !target.has(name)) {
        lacking[feature as usize] = Some(name);
    }
    let unless = |feature| (!target.has(feature)).then_some(feature);
    let missing = |instruction: Instruction| {
        let feature = match instruction.mnemonic() {
            // LLVM writes `rep bsf` where both mean the same.
            Mnemonic::Tzcnt => None,
            Mnemonic::Lahf | Mnemonic::Sahf => unless("sahf"),
            Mnemonic::Crc32 => unless("sse4.2").and(unless("crc32")),
            _ => instruction.cpuid_features().iter().find_map(|&feature| lacking[feature as usize]),
        };
        Some((instruction.mnemonic(), feature?))
    };
    let unreadable = |error| Diagnostic::new(format!("cannot read the object: {error}")).bug();
    for (symbol, code) in functions(object).map_err(unreadable)? {
        let name = symbol.strip_prefix('_').filter(|_| platform.format == Format::MachO).unwrap_or(symbol);
        let mut found = instructions(code, platform.format).filter_map(missing).unique_by(|found| found.1);
        if let Some((mnemonic, feature)) = found.find(|(_, feature)| !is_guarded(name, feature)) {
            let mnemonic = format!("{mnemonic:?}").to_lowercase();
            let message = format!("`{mnemonic}` needs `{feature}`, which the dispatcher does not check");
            let help = format!("add `+{feature}` to the variant's features");
            return Err(Diagnostic::new(message).function(name).help(help).refused());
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;

    const SOURCE: &str = r#"
        int harmless(unsigned x, const char *p) {
            __builtin_prefetch(p);
            __builtin_ia32_pause();
            return __builtin_ctz(x);
        }
        void next(int);
        void table(int x) {
            switch (x) { case 0: next(5); case 1: next(6); case 2: next(7); case 3: next(8); case 4: next(9); }
        }
        __attribute__((target("lzcnt"))) int leading(unsigned x) { return x ? __builtin_clz(x) : 32; }
    "#;

    #[test]
    fn names_the_function_in_each_format() {
        let source = tempfile::NamedTempFile::with_suffix(".c").unwrap();
        std::fs::write(&source, SOURCE).unwrap();
        for triple in ["x86_64-linux-gnu", "x86_64-apple-macos", "x86_64-pc-windows-msvc"] {
            let mut clang = Command::new("clang-22");
            clang.args(["-target", triple, "-march=x86-64", "-O2", "-fcf-protection", "-c", "-o", "-"]);
            let object = clang.arg(source.path()).output().unwrap().stdout;
            let platform = Platform::new(triple, false).unwrap();
            let audit = |features, guarded| {
                check(&platform, &platform.target("x86-64", features), &object, |name, _| name == guarded)
            };
            let error = audit("", "").unwrap_err().to_string();
            assert!(error.contains("`lzcnt` needs `lzcnt`") && error.contains("in `leading`"), "{error}");
            audit("+lzcnt", "").unwrap();
            audit("", "leading").unwrap();
        }
    }

    #[test]
    fn a_jump_table_is_not_code() {
        // lea rax, [rip + 1]; ret; and then data that reads as vzeroupper.
        let code = [0x48, 0x8d, 0x05, 1, 0, 0, 0, 0xc3, 0xc5, 0xf8, 0x77];
        assert_eq!([Format::MachO, Format::Elf].map(|format| instructions(&code, format).count()), [2, 3]);
    }
}
