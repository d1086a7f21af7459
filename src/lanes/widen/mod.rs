//! Makes the vector code for a run of lane loops, beside the loops themselves.
//!
//! Each instruction is done for all lanes before the next, with a mask for the lanes that a branch leaves out.
//! Until the first store, a failed test can still go to the scalar loops, which then start from the beginning.

mod address;
mod carry;
mod control;
mod guard;
mod layout;
mod load;
mod lookup;
mod masked;
mod store;

use super::body::{Body, HINTS};
use super::libm::Libm;
use super::loops::is_pure;
use super::obstacle::{Attempt, Obstacle};
use super::operation::{any, apply, widen};
use super::overlap::Overlaps;
use super::run::Run;
use super::{divide, narrow};
use crate::llvm::{Block, Builder, Layout, Op, Value};
use crate::target::Target;
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// The lanes that are running: all, or those where a vector is true, or all or none by a scalar.
type Mask<'c> = Option<Value<'c>>;

pub struct Widener<'a, 'c> {
    pub builder: Builder<'c>,
    /// Where the vector code starts.
    pub entry: Block<'c>,
    /// Where a failed test goes.
    pub fallback: Block<'c>,
    pub overlaps: Overlaps<'c>,
    layout: Layout<'a>,
    target: &'a Target,
    run: &'a Run<'a, 'c>,
    /// The position of the body that is being made, or at which making it failed.
    pub position: usize,
    /// A vector for each instruction, or a scalar if all lanes share it.
    values: HashMap<Value<'c>, Value<'c>>,
    accesses: HashMap<Value<'c>, usize>,
    edges: HashMap<(Block<'c>, Block<'c>), Mask<'c>>,
    /// A phi's value along an edge out of an inner loop, from the iteration in which each lane left.
    on_leaving: HashMap<(Value<'c>, Block<'c>), Value<'c>>,
    /// The instructions ahead that may yet go to the fallback.
    doubts: HashSet<Value<'c>>,
    /// Stores that wait for those, or for their neighbours.
    pending: Vec<store::Pending<'c>>,
    has_stored: bool,
    /// Vectors that were made by rearranging memory, with how they lay there.
    loaded: Vec<layout::Loaded<'c>>,
}

impl<'a, 'c> Widener<'a, 'c> {
    pub fn new(layout: Layout<'a>, target: &'a Target, run: &'a Run<'a, 'c>, overlaps: Overlaps<'c>) -> Self {
        let header = run.first().header();
        let (entry, fallback) = (header.function().add_block("lanes"), header.function().add_block("scalar"));
        [entry, fallback].iter().for_each(|block| block.move_before(header));
        Self {
            builder: Builder::at_end(entry),
            accesses: overlaps
                .accesses
                .iter()
                .enumerate()
                .map(|(i, access)| (access.instruction, i))
                .collect(),
            position: 0,
            values: HashMap::new(),
            edges: HashMap::new(),
            on_leaving: HashMap::new(),
            doubts: HashSet::new(),
            pending: Vec::new(),
            has_stored: false,
            loaded: Vec::new(),
            entry,
            fallback,
            overlaps,
            layout,
            target,
            run,
        }
    }

    pub fn make(&mut self) -> Attempt<()> {
        self.builder.locate(self.run.first().header().terminator());
        self.test_ahead()?;
        for (position, body) in self.run.bodies.iter().enumerate() {
            self.position = position;
            if position % 2 == 0 {
                self.carry_on(None)?;
                self.level(body.values.of, None)?;
                continue;
            }
            for &instruction in &body.instructions {
                if instruction.is_phi() {
                    let value = self.at_end(instruction.operand(0))?;
                    self.values.insert(instruction, value);
                } else {
                    self.instruction(instruction, None)?;
                }
            }
        }
        self.flush()
    }

    fn body(&self) -> &'a Body<'a, 'c> {
        &self.run.bodies[self.position]
    }

    fn block(&self, name: &str) -> Block<'c> {
        let block = self.entry.function().add_block(name);
        block.move_before(self.fallback);
        block
    }

    /// The value that an instruction has once its loop is over.
    pub fn at_end(&mut self, value: Value<'c>) -> Attempt<Value<'c>> {
        let Some(body) = self.run.position_of(value).map(|position| &self.run.bodies[position]) else {
            return Ok(value);
        };
        if let Some(constant) = body.values.constant(value, body.lanes - 1) {
            return Ok(constant);
        }
        if let Some(chain) = body.chains.iter().find(|chain| chain.last == value) {
            let (start, lanes) = (self.get(chain.start)?, self.get(value)?);
            self.builder.locate(value);
            return Ok(chain.finish(&self.builder, start, widen(&self.builder, lanes, body.lanes)));
        }
        self.in_lane(body, value, body.lanes - 1)
    }

    /// What stands for a value. One that has not had its turn yet is made now.
    fn get(&mut self, value: Value<'c>) -> Attempt<Value<'c>> {
        let Some(position) = self.run.position_of(value) else { return Ok(value) };
        if let Some(&made) = self.values.get(&value) {
            return Ok(made);
        }
        let body = &self.run.bodies[position];
        let made = match () {
            () if body.is_varying(value)
                && let Some(constants) = body.constants(value) =>
            {
                Value::vector(&constants)
            }
            () if body.is_carried(value) => return Err(Obstacle::Carried),
            () if body.values.of.is_header_phi(value) => self.counter(body, value)?,
            () if value.is_load() => self.load_early(value)?,
            () if is_pure(value) => self.compute(body, value, None)?,
            () => return Err(Obstacle::Shape),
        };
        // An address is rarely needed as a vector, so it is made wherever it is.
        if !value.is_address() {
            self.values.insert(value, made);
        }
        Ok(made)
    }

    fn wide(&mut self, value: Value<'c>) -> Attempt<Value<'c>> {
        let made = self.get(value)?;
        Ok(widen(&self.builder, made, self.body().lanes))
    }

    /// A header phi that counts, or the start of a reduction.
    fn counter(&mut self, body: &Body<'_, 'c>, phi: Value<'c>) -> Attempt<Value<'c>> {
        if let Some(chain) = body.chains.iter().find(|chain| chain.phi == phi) {
            return Ok(self.builder.splat(chain.neutral(&self.builder), body.lanes));
        }
        let (start, next) = body.values.of.start_and_next(phi).ok_or(Obstacle::Shape)?;
        let by = next.operands().find(|&operand| operand != phi).ok_or(Obstacle::Shape)?;
        let (start, by) = (self.get(start)?, self.get(by)?);
        let by = if next.is_address() { self.builder.resize(by, by.ty().integer(64), true) } else { by };
        let lanes = Value::vector(&(0..body.lanes as i64).map(|lane| by.ty().constant(lane)).collect_vec());
        let steps = self.builder.binary(Op::Mul, lanes, self.builder.splat(by, body.lanes));
        Ok(apply(&self.builder, next, &[start, steps]))
    }

    fn instruction(&mut self, instruction: Value<'c>, mask: Mask<'c>) -> Attempt<()> {
        let body = self.body();
        self.builder.locate(instruction);
        let is_hint = instruction.calls_intrinsic(&HINTS) && self.position.is_multiple_of(2);
        let is_known = || {
            body.is_varying(instruction)
                && !instruction.ty().is_void()
                && body.constants(instruction).is_some()
        };
        let is_made_elsewhere = instruction.is_address() || body.is_carried(instruction);
        if self.values.contains_key(&instruction) || is_made_elsewhere || is_hint {
            return Ok(());
        }
        let made = match instruction.op() {
            _ if body.values.of.is_header_phi(instruction) || is_known() => self.get(instruction)?,
            Some(Op::Store) => return self.store(instruction, mask),
            Some(Op::Load) => self.load(instruction, mask)?,
            Some(Op::Phi) => self.join(instruction)?,
            _ if let Some(libm) = Libm::of(instruction).filter(|_| self.doubts.contains(&instruction)) => {
                self.library(libm, instruction, mask)?
            }
            _ => self.test_divisor(instruction, mask).and_then(|()| self.compute(body, instruction, mask))?,
        };
        if made.is_instruction() && made.name().is_empty() && !made.ty().is_void() {
            made.set_name(&instruction.name());
        }
        self.values.insert(instruction, made);
        Ok(())
    }

    fn compute(&mut self, body: &Body<'_, 'c>, instruction: Value<'c>, mask: Mask<'c>) -> Attempt<Value<'c>> {
        let mut operands: Vec<Value> =
            instruction.operands().map(|operand| self.get(operand)).try_collect()?;
        let builder = &self.builder;
        let is_shared = !operands.iter().any(|operand| operand.ty().is_vector()) || body.lanes == 1;
        // A lane that is not running must not divide by zero.
        if let Some(mask) = mask.filter(|_| instruction.is_binary() && !instruction.is_speculatable()) {
            let (divisor, one) = (operands[1], instruction.ty().constant(1));
            let lanes = |value| if is_shared { value } else { widen(builder, value, body.lanes) };
            operands[1] =
                builder.select(if is_shared { any(builder, mask) } else { mask }, lanes(divisor), lanes(one));
        }
        if is_shared {
            let copy = instruction.duplicate();
            operands.iter().enumerate().for_each(|(position, &operand)| copy.set_operand(position, operand));
            copy.drop_assumptions();
            return Ok(builder.insert(copy));
        }
        if instruction.is_call()
            && operands
                .iter()
                .enumerate()
                .any(|(i, o)| o.ty().is_vector() && instruction.callee().takes_scalar(i))
        {
            return Err(Obstacle::Call(instruction.callee().name()));
        }
        let quotient = divide::apply(builder, self.target, instruction, &operands, body.lanes);
        let made = quotient.or_else(|| narrow::apply(builder, instruction, &operands)).unwrap_or_else(|| {
            let made = apply(builder, instruction, &operands);
            // A reduction's partial results are not the program's, so they may overflow where its do not.
            let is_partial = instruction.ty().is_integer()
                && body.chains.iter().any(|chain| chain.links.contains(&instruction));
            if made.is_instruction() && !operands.contains(&made) && !is_partial {
                made.copy_flags(instruction);
            }
            made
        });
        Ok(made)
    }

    fn library(&mut self, libm: Libm, call: Value<'c>, mask: Mask<'c>) -> Attempt<Value<'c>> {
        let number = self.get(call.operand(0))?;
        let [result, is_special] = libm.apply(&self.builder, call, number);
        self.rule_out(call, self.both(mask, is_special)).map_err(|_| Obstacle::Call(call.callee().name()))?;
        Ok(result)
    }
}
