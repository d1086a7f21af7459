//! How C passes a function's arguments once it has no index.
//!
//! In the System V convention for x86-64, a small struct goes in registers if enough are left, and clang decides
//! that before there is IR. Dropping the index frees a register, which can change the decision.

use crate::diagnostic::{Diagnostic, Result};
use crate::job::Job;
use crate::llvm::{Layout, Place, Type, Value};
use crate::marks;
use crate::target::{Arch, Format};
use inkwell::module::Module;

/// Integer and vector registers.
type Registers = [usize; 2];
const AVAILABLE: Registers = [6, 8];

/// A parameter of the original, as C now passes it.
pub enum Passed<'c> {
    Same(usize),
    /// A `byval` struct, as a value for each eight bytes.
    Split(Vec<Type<'c>>),
}

impl Passed<'_> {
    pub fn is_split(&self) -> bool {
        matches!(self, Self::Split(..))
    }
}

/// The parameters of a function that has only those of `function` at the `kept` positions.
pub fn of<'c>(job: &Job, module: &Module, function: Value<'c>, kept: &[usize]) -> Result<Vec<Passed<'c>>> {
    let is_system_v = job.platform.arch == Arch::X86_64
        && job.platform.format != Format::Coff
        && function.convention() == 0;
    let (layout, types) = (Layout::of(module), function.value_type().parameters());
    if !is_system_v || kept.len() == types.len() {
        return Ok(kept.iter().copied().map(Passed::Same).collect());
    }
    let refuse = || {
        Diagnostic::new("without the index, C would pass a struct in a way that the IR does not tell")
            .function(&function.name())
            .at(marks::location(function))
            .help("pass the struct by pointer, or make the index the last parameter")
            .refused()
    };
    let (mut before, mut now, mut passed) = (AVAILABLE, AVAILABLE, Vec::new());
    for (position, &ty) in types.iter().enumerate() {
        let in_memory = function.type_attribute(Place::Parameter(position), "byval");
        let words = in_memory.map_or(Some(vec![ty]), |ty| words(layout, ty));
        let needed = words.as_deref().map_or([usize::MAX; 2], |words| registers(layout, words));
        let fitted = fits(before, needed);
        if fitted && in_memory.is_none() {
            take(&mut before, needed);
        }
        if !kept.contains(&position) {
            continue;
        }
        // Clang says `noundef` of a scalar, but not of a part of a struct.
        let may_be_part = |position| !function.has(Place::Parameter(position), "noundef");
        let is_float_part = |other: usize| {
            types.get(other).is_some_and(|&t| registers(layout, &[t])[1] > 0 && may_be_part(other))
        };
        match in_memory {
            Some(ty) if !fitted && fits(now, needed) => {
                // A union's type shows one member, and a weak function's replacement still expects memory.
                if needed[1] > 0 && format!("{ty:?}").contains("union.") || function.is_replaceable() {
                    return Err(refuse());
                }
                take(&mut now, needed);
                passed.push(Passed::Split(words.expect("it fits")));
                continue;
            }
            Some(_) => {}
            // With every register taken, clang passes a small struct of floats as an integer.
            None if before == [0, 0] && !fitted && fits(now, needed) && may_be_part(position) => {
                return Err(refuse());
            }
            None if fits(now, needed) => take(&mut now, needed),
            // It may be half of a struct, which would now go on the stack whole.
            None if fitted
                && (needed[1] > 0
                    || may_be_part(position)
                        && [position - 1, position + 1].into_iter().any(is_float_part)) =>
            {
                return Err(refuse());
            }
            None => {}
        }
        passed.push(Passed::Same(position));
    }
    Ok(passed)
}

fn fits(left: Registers, needed: Registers) -> bool {
    left[0] >= needed[0] && left[1] >= needed[1]
}

fn take(left: &mut Registers, needed: Registers) {
    *left = [left[0] - needed[0], left[1] - needed[1]];
}

fn registers(layout: Layout, words: &[Type]) -> Registers {
    let integers = words.iter().filter(|ty| ty.is_integer() || ty.is_pointer());
    let vectors = words.iter().filter(|ty| ty.is_float() || ty.is_vector());
    [integers.map(|&ty| layout.size(ty).div_ceil(8) as usize).sum(), vectors.count()]
}

/// A type for each eight bytes of a struct, unless it always goes in memory.
fn words<'c>(layout: Layout, ty: Type<'c>) -> Option<Vec<Type<'c>>> {
    fn mark(layout: Layout, ty: Type, offset: u64, is_integer: &mut [bool]) -> Option<()> {
        if ty.is_struct() {
            let mut fields = ty.members().into_iter().enumerate();
            fields.try_for_each(|(i, field)| mark(layout, field, offset + layout.offset(ty, i), is_integer))
        } else if ty.is_array() {
            (0..ty.length()).try_for_each(|i| {
                mark(layout, ty.element(), offset + i * layout.size(ty.element()), is_integer)
            })
        } else {
            let words = offset as usize / 8..(offset + layout.size(ty)).div_ceil(8) as usize;
            is_integer[words].iter_mut().for_each(|word| *word |= ty.is_integer() || ty.is_pointer());
            (offset.is_multiple_of(layout.alignment(ty).into()) && ty.scalar().is_scalar()).then_some(())
        }
    }
    let size = layout.size(ty);
    let mut is_integer = (size <= 16).then(|| vec![false; size.div_ceil(8) as usize])?;
    mark(layout, ty, 0, &mut is_integer)?;
    // Any 64-bit vector travels in a vector register.
    Some(
        is_integer
            .into_iter()
            .map(|integer| if integer { ty.integer(64) } else { ty.integer(32).vector(2) })
            .collect(),
    )
}

/// The parameters for [`super::call::declare_like`].
pub fn parameters<'c>(function: Value<'c>, passed: &[Passed<'c>]) -> Vec<(Type<'c>, Option<usize>)> {
    let types = function.value_type().parameters();
    let of = |passed: &Passed<'c>| match passed {
        Passed::Same(position) => vec![(types[*position], Some(*position))],
        Passed::Split(words) => words.iter().map(|&word| (word, None)).collect(),
    };
    passed.iter().flat_map(of).collect()
}
