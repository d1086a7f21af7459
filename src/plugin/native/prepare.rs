//! Turns the target's IR into IR that this machine can run, and that stops where it would have an effect.

use super::library;
use crate::llvm::{Builder, Layout, ModuleExt, Op, Place, Tail, Type, Value};
use crate::symbol::readable;
use crate::target::{Arch, Platform};
use indexmap::IndexSet;
use inkwell::module::{Linkage, Module};
use inkwell::targets::{CodeModel, RelocMode, Target, TargetTriple};

/// What the IR was for.
#[derive(Clone, Copy)]
pub struct Origin {
    /// Whether that is this machine's architecture, system and C library.
    native: bool,
    arch: Arch,
}

/// Gives the module this machine's triple and layout, if its data lies the same way in both.
pub fn retarget(module: &Module, host: &TargetTriple) -> Result<Origin, String> {
    let name = |triple: &TargetTriple| triple.as_str().to_string_lossy().into_owned();
    let (own, hosts) = (name(&module.get_triple()), name(host));
    let arch = |triple| {
        Platform::new(triple, false).map(|platform| platform.arch).map_err(|error| error.diagnostic.message)
    };
    let context = module.get_context();
    let byte = Type::of(context.i8_type());
    let samples = [
        byte.pointer(),
        byte.integer(16),
        byte.integer(64),
        byte.integer(128),
        byte.vector(16),
        byte.vector(32),
    ];
    let measure = || samples.map(|ty| (Layout::of(module).size(ty), Layout::of(module).alignment(ty)));
    let before = measure();
    let target = Target::from_triple(host).map_err(|error| error.to_string())?;
    let machine =
        target.create_target_machine(host, "", "", Default::default(), RelocMode::PIC, CodeModel::Small);
    module.set_triple(host);
    module
        .set_data_layout(&machine.ok_or("LLVM has no back end for it")?.get_target_data().get_data_layout());
    if measure() != before {
        return Err(format!("data for {own} has another layout"));
    }
    // The vendor and the system's version do not matter.
    let system = |triple: &str| {
        triple.splitn(3, '-').last().map(|rest| {
            rest.replace("macosx", "darwin").replace(|c: char| c == '.' || c.is_ascii_digit(), "")
        })
    };
    Ok(Origin { native: arch(&own)? == arch(&hosts)? && system(&own) == system(&hosts), arch: arch(&own)? })
}

struct Isolation<'a, 'c> {
    module: &'a Module<'c>,
    origin: Origin,
    stops: IndexSet<String>,
}

/// Rebuilds each listed global with nothing of its target, and returns what to say at each stop.
pub fn isolate<'c>(module: &Module<'c>, listed: &[Value<'c>], origin: Origin) -> Result<Vec<String>, String> {
    if let Some(weak) = listed.iter().find(|global| global.linkage() == Linkage::ExternalWeak) {
        return Err(format!("only the linker knows whether `{}` exists", readable(&weak.name())));
    }
    let mut isolation = Isolation { module, origin, stops: IndexSet::new() };
    for &global in listed {
        let new = match (global.is_function(), global.is_declaration()) {
            (true, false) => isolation.function(global),
            (true, true) => isolation.outside_function(global),
            (false, false) => isolation.constant(global),
            (false, true) => continue,
        };
        if new != global {
            global.replace_uses(new);
            global.erase_global();
        }
    }
    for function in module.functions() {
        // Until now, these names were the input's to use.
        if let Some(name) = function.name().strip_prefix("llspec.libc.") {
            function.set_name(name);
        } else if function.name().starts_with("llspec.for.") {
            function.set_linkage(Linkage::Internal);
        }
    }
    Ok(isolation.stops.into_iter().collect())
}

impl<'c> Isolation<'_, 'c> {
    fn stop(&mut self, builder: &Builder<'c>, message: String) {
        let hook = self.module.named("llspec.hook.stop").expect("the prelude declares it");
        builder.call(hook, &[hook.ty().integer(64).constant(self.stops.insert_full(message).0 as i64)]);
    }

    fn internal_function(&self, like: Value<'c>) -> Value<'c> {
        let function = self.module.new_function("", like.value_type());
        function.set_linkage(Linkage::Internal);
        // A frame that is too big must hit the guard page.
        function.set(Place::Function, "probe-stack", "inline-asm");
        function
    }

    /// A byte after each constant tells a pointer to its end from one to the next constant.
    fn constant(&self, old: Value<'c>) -> Value<'c> {
        let contents = Value::packed(&[old.initializer().expect("a definition"), old.ty().integer(8).zero()]);
        let new = self.module.new_variable("", contents.ty());
        new.set_initializer(Some(contents));
        new.set_read_only(true);
        new.set_linkage(Linkage::Internal);
        new.set_alignment(old.alignment().max(Layout::of(self.module).alignment(old.value_type())));
        new
    }

    fn outside_function(&mut self, old: Value<'c>) -> Value<'c> {
        let name = old.name();
        let stand_in = library::stand_in(&name).and_then(|name| self.module.named(&name));
        if let Some(stand_in) = stand_in.filter(|stand_in| stand_in.value_type() == old.value_type()) {
            return stand_in;
        }
        let Some(objection) = library::objection_to_function(&name, self.origin.native) else {
            old.set_name("");
            return self.module.new_function(&name, old.value_type());
        };
        let name = readable(&name);
        let message = match name.split('.').next().unwrap_or_default() {
            "abort" | "__assert_fail" | "__assert_rtn" | "_assert" | "_wassert" => {
                "fails an assertion or aborts".into()
            }
            "__cxa_allocate_exception" | "_CxxThrowException" => "throws an exception".into(),
            name if name.contains("panic") || name.ends_with("_fail") || name.ends_with("_failed") => {
                format!("panics, in `{name}`")
            }
            name if name.starts_with("llspec_") => {
                format!("calls `{name}`, whose answer it must get as an argument")
            }
            _ => format!("calls `{name}`, {objection}"),
        };
        let stub = self.internal_function(old);
        let builder = Builder::at_end(stub.add_block(""));
        self.stop(&builder, message);
        builder.unreachable();
        stub
    }

    /// The function with no attributes or metadata: the checks will break what those promise.
    fn function(&mut self, old: Value<'c>) -> Value<'c> {
        let new = self.internal_function(old);
        // Nothing throws: what would is a stop.
        old.calls()
            .into_iter()
            .filter(|call| !call.is_plain_call())
            .for_each(|invoke| _ = invoke.drop_unwind_edge());
        old.remove_unreachable_blocks();
        old.move_body(new);
        let features = old.attribute(Place::Function, "target-features").unwrap_or_default();
        let fuses = self.origin.arch == Arch::Aarch64 || features.split(',').any(|feature| feature == "+fma");
        for block in new.blocks() {
            for instruction in block.instructions() {
                if let Some(message) = self.objection(instruction) {
                    self.stop(&Builder::before(instruction), message);
                    instruction.end_block_here();
                    break;
                }
                self.clean(instruction, fuses);
            }
        }
        for (position, (from, mut to)) in old.parameters().into_iter().zip(new.parameters()).enumerate() {
            // The copy that a call makes of a `byval` argument would go unchecked.
            if let Some(ty) = old.type_attribute(Place::Parameter(position), "byval") {
                let (builder, layout) = (Builder::at_entry(new), Layout::of(self.module));
                let copy = builder.alloca(ty);
                copy.set_alignment(
                    old.number_attribute(Place::Parameter(position), "align")
                        .map_or(layout.alignment(ty), |bytes| bytes as u32),
                );
                builder.copy_memory(copy, std::mem::replace(&mut to, copy), layout.size(ty));
            }
            from.replace_uses(to);
        }
        new
    }

    /// Why a run must stop here.
    fn objection(&self, instruction: Value) -> Option<String> {
        let assembly = || instruction.callee().assembly().is_some_and(|text| !text.trim().is_empty());
        let pointers =
            || instruction.operand(0).ty().is_vector() && instruction.operand(0).ty().element().is_pointer();
        match instruction.op()? {
            Op::Unreachable => Some("reaches code that is marked as unreachable".into()),
            Op::CallBr => Some("runs inline assembly".into()),
            Op::Call if assembly() => Some("runs inline assembly".into()),
            Op::ICmp | Op::PtrToInt if pointers() => Some("computes with a vector of addresses".into()),
            Op::VAArg if !self.origin.native => {
                Some("reads variadic arguments, which the target passes differently".into())
            }
            _ if instruction.calls_intrinsic(&["llvm.lifetime", "llvm.threadlocal"]) => None,
            _ => {
                let objection = library::objection_to_intrinsic(instruction, self.origin.native)?;
                Some(format!("uses `{}`, {objection}", instruction.callee().name()))
            }
        }
    }

    fn clean(&self, instruction: Value<'c>, fuses: bool) {
        let builder = Builder::before(instruction);
        instruction.clear_instruction_metadata();
        if instruction.is_alloca() {
            // Padding and unset fields end up in results, which must be the same from run to run.
            let (long, next) =
                (instruction.ty().integer(64), Builder::before(instruction.next().expect("not the last")));
            let each = long.constant(Layout::of(self.module).size(instruction.allocated_type()) as i64);
            let size = next.binary(Op::Mul, next.resize(instruction.operand(0), long, false), each);
            let arguments = [instruction, long.integer(8).zero(), size, long.integer(1).zero()];
            next.intrinsic("llvm.memset", &[instruction.ty(), long], &arguments);
        } else if instruction.calls_intrinsic(&["llvm.lifetime", "llvm.assume", "llvm.experimental.noalias"])
        {
            instruction.erase();
        } else if instruction.calls_intrinsic(&["llvm.threadlocal"]) {
            instruction.replace(instruction.operand(0));
        } else if instruction.calls_intrinsic(&["llvm.fmuladd"]) {
            // It rounds once or twice, as the target would.
            let operands = instruction.arguments();
            instruction.replace(match fuses {
                true => builder.intrinsic("llvm.fma", &[instruction.ty()], &operands),
                false => {
                    builder.binary(Op::FAdd, builder.binary(Op::FMul, operands[0], operands[1]), operands[2])
                }
            });
        } else if instruction.is_call() && !instruction.callee().is_inline_asm() {
            // A variadic callee has no parameter to copy from, so there the call goes on making the copy.
            if !instruction.called_type().is_variadic() {
                instruction.clear_call_attributes();
            }
            instruction.set_convention(0);
            instruction.set_tail_kind(Tail::LLVMTailCallKindNone);
        }
    }
}
