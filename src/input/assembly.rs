//! The names that a piece of assembly defines and uses, which LLVM does not track.

use crate::llvm::{ModuleExt, Value};
use indexmap::IndexSet;
use inkwell::module::Module;
use itertools::Itertools;

const DEFINING: [&str; 6] = [".set", ".equ", ".equiv", ".macro", ".lcomm", ".local"];
const EXPORTING: [&str; 3] = [".globl", ".global", ".weak"];

#[derive(Default)]
pub struct Assembly {
    mnemonics: IndexSet<String>,
    operands: IndexSet<String>,
    labels: IndexSet<String>,
    /// Constants and macros.
    defined: IndexSet<String>,
    exported: IndexSet<String>,
}

impl Assembly {
    pub fn parse(text: &str) -> Self {
        let mut found = Self::default();
        // `${0:k}` is an operand and `${:uid}` differs in each copy. Like a register, neither is a name.
        let text = without(&without(text, "/*", "*/", " "), "${", "}", "%");
        let lines = text.lines().flat_map(|line| line.split("//").next()?.split("# ").next());
        for mut statement in lines.flat_map(|line| line.split(';')).map(str::trim) {
            while let Some((label, rest)) =
                statement.split_once(':').filter(|(head, _)| head.chars().all(in_word))
            {
                found.labels.extend(names(label));
                statement = rest.trim();
            }
            let (head, rest) = statement.split_once(|c| !in_word(c)).unwrap_or((statement, ""));
            if DEFINING.contains(&head) {
                found.defined.extend(names(rest).take(1));
            } else if EXPORTING.contains(&head) {
                found.exported.extend(names(rest));
            } else if statement[head.len()..].trim_start().starts_with('=') {
                found.defined.extend(names(head));
            }
            found.mnemonics.extend(names(head));
            found.operands.extend(names(rest));
        }
        found
    }

    /// The inline assembly of these functions.
    pub fn within(functions: &[Value]) -> Self {
        let operands =
            functions.iter().flat_map(|function| function.instructions()).flat_map(Value::operands);
        Self::parse(&operands.filter_map(Value::assembly).join("\n"))
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.mnemonics.iter().chain(&self.operands)
    }

    /// The first of these that it has.
    pub fn mnemonic<'a>(&self, mnemonics: &[&'a str]) -> Option<&'a str> {
        mnemonics.iter().copied().find(|&mnemonic| self.mnemonics.contains(mnemonic))
    }

    /// The labels that a second copy would define again.
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.labels.iter().filter(|_| !self.mnemonics.contains(".ifndef"))
    }

    /// Whether it defines the name for its own object alone.
    pub fn keeps_private(&self, name: &str) -> bool {
        let is_private = |name: &str| {
            (self.labels.contains(name) || self.defined.contains(name)) && !self.exported.contains(name)
        };
        is_private(name.trim_start_matches('\u{1}')) || is_private(&format!("_{name}"))
    }

    /// The module's local symbols that it names. Mach-O puts an underscore before each.
    pub fn locals<'c>(&self, module: &Module<'c>) -> impl Iterator<Item = Value<'c>> {
        let symbol = |word: &String| module.named(word).or_else(|| module.named(word.strip_prefix('_')?));
        self.operands.iter().filter_map(symbol).filter(|global| global.is_local())
    }
}

/// The directives that choose the version of a library's symbol, which each object must repeat.
pub fn symbol_versions(module: &Module) -> String {
    let is_import = |line: &&str| {
        let symbol = line.trim().strip_prefix(".symver").and_then(|rest| module.named(&names(rest).next()?));
        symbol.is_some_and(Value::is_declaration)
    };
    module.module_assembly().lines().filter(is_import).flat_map(|line| [line, "\n"]).collect()
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.%\\".contains(c)
}

fn names(text: &str) -> impl Iterator<Item = String> {
    let is_name =
        |word: &&str| word.starts_with(|c: char| !c.is_ascii_digit()) && !word.contains(['%', '\\']);
    text.split(|c| !in_word(c)).filter(is_name).map(String::from)
}

/// The text, with each part from `open` to `close` replaced.
fn without(text: &str, open: &str, close: &str, replacement: &str) -> String {
    let mut parts = text.split(open);
    let first = parts.next().unwrap_or_default();
    parts.fold(first.into(), |kept: String, part| {
        kept + replacement + part.split_once(close).map_or("", |x| x.1)
    })
}

#[cfg(test)]
mod tests {
    use super::Assembly;

    #[test]
    fn only_names_that_a_copy_would_repeat_are_labels() {
        for repeatable in
            ["1: dec $0; jnz 1b", ".L${:uid}: nop", "mov %fs:0, $0", "# note: x", "/* a:\nb: */"]
        {
            assert_eq!(Assembly::parse(repeatable).labels().next(), None, "{repeatable}");
        }
        assert_eq!(Assembly::parse("nop; 1: again: nop").labels().next().unwrap(), "again");
    }

    #[test]
    fn exported_names_are_not_private() {
        let file = Assembly::parse(".globl a\na: b: ret\n.macro m x\n.endm\nn = 3");
        assert_eq!(
            ["a", "b", "m", "n", "x"].map(|name| file.keeps_private(name)),
            [false, true, true, true, false]
        );
    }
}
