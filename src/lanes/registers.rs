//! Passes arrays of lanes to kept functions in registers.
//!
//! A call that passes a local array gets a copy of its callee that takes the array's vectors by value and returns
//! those that it changes. The original keeps the C convention, and goes if nothing else needs it.

use super::access::hull;
use super::escape::{escapes, pointers_into};
use super::evaluate::fixed_address;
use crate::llvm::{Builder, Layout, ModuleExt, Op, Place, Type, Value};
use crate::target::Target;
use indexmap::IndexMap;
use inkwell::module::{Linkage, Module};
use itertools::Itertools;
use std::ops::Range;

/// LLVM's `x86_regcallcc` and `fastcc`, each with the vectors that it passes and returns in registers.
const X86: (u32, usize) = (92, 16);
const AARCH64: (u32, usize) = (8, 8);
/// How many calls deep a pointer is followed.
const DEPTH: u32 = 6;

/// A register's worth of the memory behind a parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Piece<'c> {
    parameter: usize,
    offset: i64,
    ty: Type<'c>,
    is_returned: bool,
}

/// Bytes that a function accesses, the type that it accesses them as, and whether it writes them.
type Touch<'c> = (Range<i64>, Option<Type<'c>>, bool);

pub fn run<'c>(module: &Module<'c>, target: &Target, mut callers: Vec<Value<'c>>) {
    let (convention, registers) = if target.has("sse2") { X86 } else { AARCH64 };
    let layout = Layout::of(module);
    let mut copies: IndexMap<(Value, Vec<Piece>), Value> = IndexMap::new();
    let same_target = |a: Value, b: Value| {
        a.attribute(Place::Function, "target-features") == b.attribute(Place::Function, "target-features")
    };
    while let Some(caller) = callers.pop() {
        for call in caller
            .calls()
            .into_iter()
            .filter(|call| call.is_plain_call() && !call.is_must_tail() && call.bundle_count() == 0)
        {
            let Some(callee) = call
                .called_function()
                .filter(|&f| is_kept(f) && same_target(caller, f) && f.value_type() == call.called_type())
            else {
                continue;
            };
            let pieces = pieces(layout, call, i64::from(target.register_bytes()), registers);
            if !pieces.is_empty() {
                let copy = *copies.entry((callee, pieces.clone())).or_insert_with(|| {
                    callers.push(by_value(module, callee, &pieces, convention));
                    callers[callers.len() - 1]
                });
                redirect(call, copy, &pieces);
            }
        }
    }
    // Callers first: an original that goes takes its own calls with it.
    for (&(original, _), &copy) in copies.iter().unique_by(|((original, _), _)| *original) {
        if original.is_local()
            && original.users().iter().all(|user| user.is_constant() && is_used_list(*user))
        {
            let name = original.name();
            original.replace_uses(copy);
            original.erase_global();
            copy.set_name(&name);
        }
    }
}

pub fn is_used_list(constant: Value) -> bool {
    !constant.is_global() && constant.users().iter().all(|list| list.name() == "llvm.compiler.used")
}

/// An exception would leave the caller's array as it was before the call.
fn is_kept(function: Value) -> bool {
    function.is_defined_function()
        && function.linkage() != Linkage::AvailableExternally
        && ["noinline", "nounwind"].iter().all(|name| function.has(Place::Function, name))
        && !function.value_type().is_variadic()
        && !function.instructions().iter().any(|i| i.is_must_tail() || i.op() == Some(Op::IndirectBr))
}

/// What to pass by value. Nothing else in the call may reach the same memory.
fn pieces<'c>(layout: Layout, call: Value<'c>, register: i64, most: usize) -> Vec<Piece<'c>> {
    let (callee, arguments) = (call.callee(), call.arguments());
    let touched = |position: usize| touches(layout, callee.parameters()[position], 0, DEPTH);
    let reach = |position: usize| {
        let (array, start) = fixed_address(layout, arguments[position])?;
        let bytes = hull(touched(position)?.into_iter().map(|(bytes, ..)| bytes));
        let size = array.dereferenceable_bytes(call) as i64;
        (array.is_alloca() && bytes.start >= 0 && start >= 0 && start + bytes.end <= size)
            .then_some((array, start + bytes.start..start + bytes.end))
    };
    let pointers = arguments.iter().positions(|argument| argument.ty().is_pointer()).collect_vec();
    let is_copied = |position: usize| callee.has(Place::Parameter(position), "byval");
    let is_private = |position: usize| {
        let Some((array, ours)) = reach(position).filter(|(array, _)| !escapes(*array)) else { return false };
        let derived = pointers_into(array);
        let is_apart = |&other: &usize| {
            reach(other).is_some_and(|(_, theirs)| ours.end <= theirs.start || theirs.end <= ours.start)
        };
        pointers
            .iter()
            .filter(|&&other| other != position && !is_copied(other) && derived.contains(&arguments[other]))
            .all(is_apart)
    };
    let mut pieces = Vec::new();
    for &position in pointers.iter().filter(|&&position| is_copied(position) || is_private(position)) {
        let more = touched(position)
            .map(|own| with_types(own, pointers.iter().filter_map(|&other| touched(other))))
            .and_then(|touches| cut(layout, position, touches, register))
            .unwrap_or_default();
        if pieces.len() + more.len() <= most {
            pieces.extend(
                more.into_iter()
                    .map(|piece| Piece { is_returned: piece.is_returned && !is_copied(position), ..piece }),
            );
        }
    }
    pieces
}

/// Every access through a pointer, if all are at constant offsets.
fn touches<'c>(layout: Layout, pointer: Value<'c>, offset: i64, depth: u32) -> Option<Vec<Touch<'c>>> {
    let mut found = Vec::new();
    for user in pointer.users().into_iter().unique() {
        if user.is_address() {
            let (start, base) = (fixed_address(layout, user)?.1, fixed_address(layout, pointer)?.1);
            found.extend(touches(layout, user, offset + start - base, depth)?);
        } else if user.is_simple_access() && !(user.is_store() && user.operand(0) == pointer) {
            let ty = user.accessed_type();
            found.push((offset..offset + layout.bits(ty).div_ceil(8) as i64, Some(ty), user.is_store()));
        } else if user.calls_intrinsic(&["llvm.memcpy", "llvm.memset"]) && user.operand(3).is_null() {
            found.push((
                offset..offset.checked_add(user.operand(2).signed()?)?,
                None,
                user.operand(0) == pointer,
            ));
        } else {
            let callee = user
                .called_function()
                .filter(|&f| f.is_defined_function() && f.value_type() == user.called_type() && depth > 0)?;
            for position in user.arguments().into_iter().positions(|argument| argument == pointer) {
                let inner = touches(layout, *callee.parameters().get(position)?, offset, depth - 1)?;
                let copied = user.type_attribute(Place::Parameter(position), "byval");
                found.extend(
                    copied
                        .map(|ty| (offset..offset + layout.size(ty) as i64, None, false))
                        .into_iter()
                        .chain(inner),
                );
            }
        }
    }
    Some(found)
}

/// Memory that is only copied whole, as a returned struct is, takes the types of another of its size.
fn with_types<'c>(own: Vec<Touch<'c>>, mut others: impl Iterator<Item = Vec<Touch<'c>>>) -> Vec<Touch<'c>> {
    let extent = |touches: &[Touch]| hull(touches.iter().map(|(bytes, ..)| bytes.clone()));
    let is_typed = |touches: &[Touch]| touches.iter().any(|(_, ty, _)| ty.is_some());
    if own.len() != 1 || is_typed(&own) {
        return own;
    }
    let model = others.find(|other| is_typed(other) && extent(other) == extent(&own));
    model.into_iter().flatten().map(|(bytes, ty, _)| (bytes, ty, false)).chain(own).collect()
}

/// Cuts what is touched into whole registers.
fn cut<'c>(
    layout: Layout,
    parameter: usize,
    mut touches: Vec<Touch<'c>>,
    register: i64,
) -> Option<Vec<Piece<'c>>> {
    let vector = touches.iter().find_map(|(_, ty, _)| {
        ty.filter(|ty| ty.is_vector() && layout.size(*ty) >= 16 && layout.bits(ty.element()) >= 8)
    });
    // A struct that is copied whole for the sake of one lane.
    let copied = || {
        let lane =
            touches.iter().find_map(|(_, ty, _)| ty.filter(|ty| ty.is_scalar() && !ty.is_pointer()))?;
        let is_copied =
            touches.iter().any(|(_, ty, _)| ty.is_none()) && [8, 16, 32, 64].contains(&layout.bits(lane));
        is_copied.then(|| lane.vector(16 / layout.size(lane) as usize))
    };
    let vector = vector.or_else(copied)?;
    let size = register.min(layout.size(vector) as i64);
    let ty = vector.element().vector((size as u64 / layout.size(vector.element())) as usize);
    touches.sort_by_key(|(bytes, ..)| bytes.start);
    let joined = touches
        .iter()
        .map(|(bytes, ..)| bytes.clone())
        .coalesce(|a, b| if b.start <= a.end { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) });
    let stretches = joined
        .map(|bytes| {
            ((bytes.end - bytes.start) % size == 0 && bytes.end - bytes.start <= 64 * size).then_some(bytes)
        })
        .collect::<Option<Vec<_>>>()?;
    let is_written = |offset: i64| {
        touches.iter().any(|(bytes, _, writes)| *writes && bytes.start < offset + size && offset < bytes.end)
    };
    let offsets = stretches.into_iter().flat_map(|bytes| bytes.step_by(size as usize));
    // A lone lane goes by itself. Merged into the rest, it would wait for the call before.
    let (lane, step) = (ty.element(), layout.size(ty.element()) as i64);
    let parts = |offset: i64| {
        let inside =
            touches.iter().filter(|(b, ty, _)| ty.is_some() && b.start < offset + size && offset < b.end);
        match inside.map(|(bytes, ..)| bytes).dedup().eq([&(offset..offset + step)]) && ty.lanes() > 1 {
            true => vec![(offset, lane), (offset + step, lane.vector(ty.lanes() - 1))],
            false => vec![(offset, ty)],
        }
    };
    let pieces = offsets.flat_map(|start| {
        let is_returned = is_written(start);
        parts(start).into_iter().map(move |(offset, ty)| Piece { parameter, offset, ty, is_returned })
    });
    Some(pieces.collect())
}

fn others(function: Value, pieces: &[Piece]) -> Vec<usize> {
    (0..function.parameters().len())
        .filter(|&position| pieces.iter().all(|piece| piece.parameter != position))
        .collect()
}

/// A copy of a function that takes the pieces after its other parameters, and returns them before its result.
fn by_value<'c>(
    module: &Module<'c>,
    original: Value<'c>,
    pieces: &[Piece<'c>],
    convention: u32,
) -> Value<'c> {
    let clone = original.clone_function(&vec![None; original.parameters().len()]);
    let (old, kept, result) = (clone.parameters(), others(original, pieces), original.value_type().result());
    let returned = pieces
        .iter()
        .filter(|piece| piece.is_returned)
        .map(|piece| piece.ty)
        .chain((!result.is_void()).then_some(result));
    let (returned, types) = (
        result.structure(&returned.collect_vec()),
        kept.iter().map(|&i| old[i].ty()).chain(pieces.iter().map(|piece| piece.ty)),
    );
    let copy = module.new_function(
        &format!("{}.registers", original.name()),
        returned.function(&types.collect_vec(), false),
    );
    copy.set_linkage(Linkage::Internal);
    copy.set_convention(convention);
    copy.copy_attributes(Place::Function, original, Place::Function);
    ["memory", "allocsize"].iter().for_each(|name| copy.remove(Place::Function, name));
    clone.move_body(copy);

    let (builder, new) = (Builder::at_entry(copy), copy.parameters());
    for (position, &from) in kept.iter().enumerate() {
        copy.copy_attributes(Place::Parameter(position), original, Place::Parameter(from));
        ["returned", "sret"].iter().for_each(|name| copy.remove(Place::Parameter(position), name));
        new[position].set_name(&old[from].name());
        old[from].replace_uses(new[position]);
    }
    let mut places = Vec::new();
    for own in pieces.chunk_by(|a, b| a.parameter == b.parameter) {
        let last = own[own.len() - 1];
        let array =
            builder.alloca(result.integer(8).array(last.offset as u64 + Layout::of(module).size(last.ty)));
        array.set_alignment(64);
        old[last.parameter].replace_uses(array);
        places.extend(own.iter().map(|piece| builder.offset(array, piece.offset)));
    }
    places.iter().zip(&new[kept.len()..]).for_each(|(&place, &value)| _ = builder.store(value, place, 1));
    for instruction in copy.instructions() {
        if instruction.is_plain_call() {
            // A tail call promises to use none of its caller's frame, where the arrays now are.
            instruction.set_tail_kind(crate::llvm::Tail::LLVMTailCallKindNone);
        } else if instruction.op() == Some(Op::Return) {
            let builder = Builder::before(instruction);
            let changed = pieces
                .iter()
                .zip(&places)
                .filter(|(piece, _)| piece.is_returned)
                .map(|(piece, &at)| builder.load(piece.ty, at, 1));
            let fields = changed.chain(instruction.operands()).enumerate();
            builder.ret(Some(
                fields.fold(returned.poison(), |all, (i, field)| builder.insert_field(all, field, i)),
            ));
            instruction.erase();
        }
    }
    clone.erase_global();
    copy
}

fn redirect<'c>(call: Value<'c>, copy: Value<'c>, pieces: &[Piece<'c>]) {
    let (builder, arguments, kept) = (Builder::before(call), call.arguments(), others(call.callee(), pieces));
    let place = |piece: &Piece| builder.offset(arguments[piece.parameter], piece.offset);
    let values = pieces.iter().map(|piece| builder.load(piece.ty, place(piece), 1));
    let new =
        builder.call(copy, &kept.iter().map(|&position| arguments[position]).chain(values).collect_vec());
    (0..kept.len()).for_each(|position| {
        new.copy_attributes(Place::Parameter(position), copy, Place::Parameter(position))
    });
    let returned = pieces.iter().filter(|piece| piece.is_returned).collect_vec();
    for (field, piece) in returned.iter().enumerate() {
        builder.store(builder.extract_field(new, field), place(piece), 1);
    }
    if call.is_used() {
        call.replace_uses(builder.extract_field(new, returned.len()));
    }
    call.erase();
}
