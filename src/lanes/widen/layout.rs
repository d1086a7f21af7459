//! Neighbouring accesses that are done as one, and the rearranging between their lanes and memory.

use super::Widener;
use crate::lanes::access::Spread;
use crate::lanes::loops::is_pure;
use crate::lanes::operation::{apply, inputs};
use crate::lanes::shuffle;
use crate::llvm::{Op, Value};
use itertools::Itertools;
use std::collections::HashMap;

/// How far an interleaving looks through operations for values that were loaded the same way.
const DEPTH: u32 = 32;

/// How columns, which are vectors over the lanes, lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// As one vector, lane after lane.
    Interleaved,
    /// As a vector for each lane.
    Rows,
}

pub struct Loaded<'c> {
    pub shape: Shape,
    pub columns: Vec<Value<'c>>,
    pub memory: Vec<Value<'c>>,
}

impl<'c> Widener<'_, 'c> {
    /// The elements of this size in the widest vector.
    pub(super) fn register(&self, size: i64) -> usize {
        (i64::from(self.target.register_bytes()) / size).max(1) as usize
    }

    /// The accesses that, in every lane, lie next to `first` and to each other, in order of address.
    pub(super) fn neighbours(&self, first: usize, candidates: &[usize]) -> Option<(Shape, Vec<usize>)> {
        let accesses = &self.overlaps.accesses;
        let this = &accesses[first];
        let at = |column: i64| {
            let offsets = this
                .offsets
                .iter()
                .map(|offset| offset.map(|offset| offset + column * this.size))
                .collect_vec();
            let ty = this.instruction.accessed_type();
            candidates.iter().copied().find(|&other| {
                accesses[other].offsets == offsets && accesses[other].instruction.accessed_type() == ty
            })
        };
        let before = (1..).map_while(|column| at(-column)).collect_vec();
        let row = before.iter().rev().copied().chain([first]).chain((1..).map_while(at)).collect_vec();
        let (lanes, bytes) = (this.offsets.len(), row.len() as i64 * this.size);
        if row.len() < 2 || this.offsets.contains(&None) || this.step().is_some_and(|step| step.abs() < bytes)
        {
            return None;
        }
        // AVX-512 picks any lanes of two registers at once.
        let is_cheap = bytes < 16 || row.len() == 3 || row.len() == 2 && self.target.has("avx512vl");
        if this.step() == Some(bytes) && row.len() <= 4 && is_cheap {
            return Some((Shape::Interleaved, row));
        }
        let size = (1 << row.len().ilog2().min(lanes.trailing_zeros())).min(self.register(this.size));
        let tile = row.chunks_exact(size).find(|tile| tile.contains(&first))?;
        let is_regular =
            this.step().is_some() || this.family.spread != Spread::Block || size as i64 * this.size >= 16;
        (size > 1 && is_regular).then(|| (Shape::Rows, tile.to_vec()))
    }

    fn block_of(&self, vector: Value<'c>) -> usize {
        (16 / self.layout.size(vector.ty().element())).max(1) as usize
    }

    /// Columns that will be widened to a whole row's size `are_fields` of one integer, and need no shuffle.
    pub(super) fn split(
        &mut self,
        shape: Shape,
        memory: Vec<Value<'c>>,
        count: usize,
        are_fields: bool,
    ) -> Vec<Value<'c>> {
        let (builder, ty) = (&self.builder, memory[0].ty());
        let field = |position: usize| {
            let (bits, lanes) = (ty.element().width(), ty.lanes() / count);
            let row = ty.integer(bits * count as u32);
            let rows = builder.cast(Op::BitCast, builder.freeze(memory[0]), row.vector(lanes));
            let by = builder.splat(row.constant(i64::from(bits) * position as i64), lanes);
            builder.resize(builder.binary(Op::LShr, rows, by), ty.element().vector(lanes), false)
        };
        let column =
            |first| self.builder.permute(memory[0], (first..memory[0].ty().lanes()).step_by(count).map(Some));
        let columns = match shape {
            Shape::Interleaved if are_fields => (0..count).map(field).collect(),
            Shape::Interleaved => (0..count).map(column).collect(),
            Shape::Rows => shuffle::rows_to_columns(&self.builder, &memory, self.block_of(memory[0])),
        };
        self.loaded.push(Loaded { shape, columns: columns.clone(), memory });
        columns
    }

    /// The inverse of [`Self::split`]. Work that every column does alike on loaded columns is done where they
    /// lay in memory instead, which saves rearranging them at all.
    pub(super) fn interleave(&self, shape: Shape, columns: &[Value<'c>]) -> Vec<Value<'c>> {
        let mut plan = HashMap::new();
        let is_in_place = self.survey(shape, columns, DEPTH, &mut plan);
        let is_costly = |(columns, &through): (&Vec<Value<'c>>, &bool)| {
            !through && !columns.iter().all(|c| c.is_constant())
        };
        let needed = plan
            .iter()
            .filter(|(_, through)| **through)
            .flat_map(|(columns, _)| operands(columns).unwrap_or_default());
        let costly =
            needed.unique().filter(|columns| plan.get_key_value(columns).is_none_or(is_costly)).count();
        if !is_in_place || costly > 1 {
            plan.clear();
        }
        self.arrange(shape, columns, &plan, &mut HashMap::new())
    }

    /// Whether these columns are loaded ones, or made of such by one operation.
    fn survey(
        &self,
        shape: Shape,
        columns: &[Value<'c>],
        depth: u32,
        plan: &mut HashMap<Vec<Value<'c>>, bool>,
    ) -> bool {
        if let Some(&known) = plan.get(columns) {
            return known;
        }
        let parts = operands(columns).filter(|_| depth > 0).unwrap_or_default();
        let through = self.source(shape, columns).is_some()
            || parts.iter().filter(|part| self.survey(shape, part, depth - 1, plan)).count() > 0;
        plan.insert(columns.to_vec(), through);
        through
    }

    /// The loaded columns that these are a selection of, and which each is.
    fn source(&self, shape: Shape, columns: &[Value<'c>]) -> Option<(&Loaded<'c>, Vec<usize>)> {
        self.loaded
            .iter()
            .filter(|loaded| loaded.shape == shape && loaded.columns.len() == columns.len())
            .find_map(|loaded| {
                let positions =
                    columns.iter().map(|column| loaded.columns.iter().position(|known| known == column));
                Some((loaded, positions.collect::<Option<_>>()?))
            })
    }

    fn arrange(
        &self,
        shape: Shape,
        columns: &[Value<'c>],
        plan: &HashMap<Vec<Value<'c>>, bool>,
        made: &mut HashMap<Vec<Value<'c>>, Vec<Value<'c>>>,
    ) -> Vec<Value<'c>> {
        if let Some(known) = made.get(columns) {
            return known.clone();
        }
        let (builder, count) = (&self.builder, columns.len());
        let memory = if let Some((loaded, positions)) = self.source(shape, columns) {
            let select = |vector: &Value<'c>| {
                builder.permute(
                    *vector,
                    (0..vector.ty().lanes()).map(|i| Some(i - i % count + positions[i % count])),
                )
            };
            loaded.memory.iter().map(select).collect()
        } else if let Some(parts) = operands(columns).filter(|_| plan.get(columns) == Some(&true)) {
            let parts = parts.iter().map(|part| self.arrange(shape, part, plan, made)).collect_vec();
            let one = |piece: usize| {
                apply(builder, columns[0], &parts.iter().map(|part| part[piece]).collect_vec())
            };
            (0..parts[0].len()).map(one).collect()
        } else if shape == Shape::Rows {
            shuffle::columns_to_rows(builder, columns, self.block_of(columns[0]))
        } else {
            let picks = (0..columns[0].ty().lanes())
                .flat_map(|lane| columns.iter().map(move |&column| (column, lane)));
            vec![shuffle::pick(builder, &picks.collect_vec())]
        };
        made.entry(columns.to_vec()).or_insert(memory).clone()
    }
}

/// If every column is the same operation on vectors, the columns of each operand.
fn operands<'c>(columns: &[Value<'c>]) -> Option<Vec<Vec<Value<'c>>>> {
    let model = columns[0];
    let is_elementwise = model.is_binary()
        || model.is_cast()
        || model.is_icmp()
        || model.op() == Some(Op::Select)
        || model.called_function().is_some_and(Value::is_elementwise);
    let signature = |&column: &Value<'c>| {
        let detail = (column.called_function(), column.is_icmp().then(|| column.int_predicate()));
        is_pure(column)
            .then(|| (column.op(), detail, inputs(column).into_iter().map(Value::ty).collect_vec()))
    };
    let (.., types) = columns.iter().map(signature).all_equal_value().ok()?.filter(|_| is_elementwise)?;
    let is_whole = types.iter().all(|ty| {
        ty.is_vector()
            && ty.lanes() == model.ty().lanes()
            && ty.element().is_scalar()
            && !ty.element().is_pointer()
    });
    is_whole.then(|| {
        (0..types.len()).map(|i| columns.iter().map(|&column| inputs(column)[i]).collect()).collect()
    })
}
