//! Lets a variant's indirect calls reach its clones. No pointer that the program can see changes.

use super::{bridge, instantiate, share};
use crate::job::Job;
use crate::llvm::{Builder, ModuleExt, Op, Value};
use crate::plan::pointers::{self, TableRead};
use crate::plan::{IndirectCall, VariantPlan};
use inkwell::IntPredicate;
use inkwell::module::Module;
use inkwell::values::UnnamedAddress;
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// `sites` holds each clone's calls, in the plan's order.
pub fn run<'c>(
    job: &Job,
    module: &Module<'c>,
    part: &VariantPlan,
    clones: &[Value<'c>],
    sites: &[Vec<Value<'c>>],
) {
    // How wide vectors are passed depends on the callee's target, which such a call does not know.
    let may_swap = |&target: &usize| !bridge::matters(job, module, clones[target].value_type());
    let swaps = |targets: &[usize]| {
        let swap = |target: usize| (instantiate::original(module, &part.instances[target]), clones[target]);
        targets.iter().copied().filter(may_swap).map(swap).collect_vec()
    };
    let mut reads = Vec::new();
    for (instance, sites) in part.instances.iter().zip(sites) {
        for planned in &instance.indirect_calls {
            match planned {
                IndirectCall::Table { site } => {
                    reads.extend(pointers::table_reads(sites[*site]).into_iter().flatten())
                }
                IndirectCall::Guess { site, targets } => guess(sites[*site], &swaps(targets)),
            }
        }
    }
    let targets =
        part.instances.iter().flat_map(|instance| &instance.indirect).copied().unique().collect_vec();
    let (swaps, mut twins, mut done) = (HashMap::from_iter(swaps(&targets)), HashMap::new(), HashSet::new());
    for read in reads.into_iter().filter(|read| done.insert(read.load)) {
        let twin =
            *twins.entry(read.table).or_insert_with(|| twin(module, read.table, &swaps, &part.variant.name));
        read_from(twin, read);
    }
}

/// Swaps the callee without a branch, so that the one indirect jump is predicted as well as before.
fn guess<'c>(call: Value<'c>, swaps: &[(Value<'c>, Value<'c>)]) {
    let (builder, pointer) = (Builder::before(call), call.callee());
    for &(original, clone) in swaps {
        // Otherwise the comparison would not fold where the optimizer learns the callee.
        original.set_unnamed_address(UnnamedAddress::None);
        call.set_callee(builder.select(
            builder.icmp(IntPredicate::EQ, pointer, original),
            clone,
            call.callee(),
        ));
    }
}

/// A copy of the table that lists clones.
fn twin<'c>(
    module: &Module<'c>,
    table: Value<'c>,
    swaps: &HashMap<Value<'c>, Value<'c>>,
    variant: &str,
) -> Value<'c> {
    let contents = table.initializer().expect("a table");
    let pairs =
        contents.globals_within().into_iter().filter_map(|listed| Some((listed, *swaps.get(&listed)?)));
    let twin = module.new_variable(&format!("{}.{variant}", table.name()), table.value_type());
    twin.set_initializer(Some(contents.with_replaced(&pairs.collect_vec())));
    twin.set_read_only(true);
    twin.set_alignment(table.alignment());
    share::make_local(twin);
    twin
}

fn read_from<'c>(twin: Value<'c>, TableRead { load, table }: TableRead<'c>) {
    let (builder, ty) = (Builder::before(load), twin.ty());
    let number = |pointer| builder.cast(Op::PtrToInt, pointer, ty.integer(64));
    let offset = builder.binary(Op::Sub, number(load.pointer()), number(table));
    load.set_operand(0, builder.address(ty.integer(8), twin, &[offset]));
}
