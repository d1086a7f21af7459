//! The limits on a plan, each far above what real kernels need.

use super::{Callee, Index, IndexKind, IndexValue, Plan, Role};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{ModuleExt, Place, Value};
use crate::marks;
use crate::target::Variant;
use inkwell::module::Module;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

const INSTANCES_OF_A_FUNCTION: usize = 512;
/// An index that has grown past the lane count is most likely growing without end.
const INSTANCES_OF_A_GROWING_FUNCTION: usize = 32;
const INSTANCES_IN_A_VARIANT: usize = 200_000;
const INLINED_INSTRUCTIONS: u64 = 2_000_000;

/// Whether a function with this many instances should get no more.
pub fn has_enough(count: usize, values: &[Option<IndexValue>], variant: &Variant) -> bool {
    let is_past = |value: &IndexValue| matches!(value, IndexValue::Integer(n) if !(0..=variant.lanes.into()).contains(n));
    count
        >= if values.iter().flatten().any(is_past) {
            INSTANCES_OF_A_GROWING_FUNCTION
        } else {
            INSTANCES_OF_A_FUNCTION
        }
}

pub fn check_instances(count: usize, variant: &Variant) -> Result<()> {
    if count <= INSTANCES_IN_A_VARIANT {
        return Ok(());
    }
    Err(Diagnostic::new(format!("the marks reach more than {INSTANCES_IN_A_VARIANT} instances"))
        .variant(&variant.name)
        .help("put the marks lower in the call graph")
        .refused())
}

/// The variant's lane count for each lane index, which must be able to hold it.
pub fn lane_values(function: Value, indexes: &[Index], variant: &Variant) -> Result<Vec<Option<IndexValue>>> {
    let value = |index: &Index| {
        if index.kind != IndexKind::Lanes {
            return Ok(None);
        }
        let signed = function.has(Place::Parameter(index.position), "signext");
        if variant.lanes.ilog2() + u32::from(signed) >= function.parameters()[index.position].ty().width() {
            return Err(Diagnostic::new(format!("the index's type cannot hold {}", variant.lanes))
                .function(&function.name())
                .variant(&variant.name)
                .at(marks::location(function))
                .help("make the parameter an `unsigned`")
                .refused());
        }
        Ok(Some(IndexValue::Integer(variant.lanes.into())))
    };
    indexes.iter().map(value).collect()
}

/// Refuses `inline` functions that multiply into more code than LLVM can take.
pub fn check_inlined_size(module: &Module, plan: &Plan) -> Result<()> {
    for part in &plan.variants {
        let inlined = |caller: usize| {
            part.instances[caller].calls.iter().filter_map(|call| match call.callee {
                Callee::Instance(callee) if part.instances[callee].role == Role::Inlined => Some(callee),
                _ => None,
            })
        };
        let edges =
            (0..part.instances.len()).flat_map(|caller| inlined(caller).map(move |callee| (caller, callee)));
        let mut sizes = vec![0; part.instances.len()];
        for caller in tarjan_scc(&DiGraphMap::<usize, ()>::from_edges(edges)).into_iter().flatten() {
            let function = module.named(&part.instances[caller].function).expect("a function of the plan");
            sizes[caller] =
                function.instructions().len() as u64 + inlined(caller).map(|i| sizes[i]).sum::<u64>();
            if sizes[caller] > INLINED_INSTRUCTIONS {
                return Err(Diagnostic::new(format!(
                    "inlining would make more than {INLINED_INSTRUCTIONS} instructions"
                ))
                .function(&function.name())
                .variant(&part.variant.name)
                .at(marks::location(function))
                .help("mark some of its `inline` callees `llspec.specialize`")
                .refused());
            }
        }
    }
    Ok(())
}
