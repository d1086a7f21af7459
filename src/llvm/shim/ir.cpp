// What LLVM's C API lacks for editing IR. Bindings only: the logic is in Rust.
#include "llvm-c/TargetMachine.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

extern "C" {

Function *llspec_clone_function(Function *F, Value **Arguments) {
  ValueToValueMapTy Map;
  for (Argument &A : F->args())
    if (Value *V = Arguments[A.getArgNo()])
      Map[&A] = V;
  return CloneFunction(F, Map);
}

int llspec_inline_call(CallBase *Call) {
  InlineFunctionInfo Info;
  return InlineFunction(*Call, Info).isSuccess();
}

Module *llspec_clone_module(Module *M, void *Data, bool (*Keep)(void *, const GlobalValue *)) {
  ValueToValueMapTy Map;
  return CloneModule(*M, Map, [&](const GlobalValue *G) { return Keep(Data, G); }).release();
}

Value *llspec_map_constant(Value *C, Value **From, Value **To, size_t Count) {
  ValueToValueMapTy Map;
  for (size_t I = 0; I < Count; I++)
    Map[From[I]] = To[I];
  return MapValue(C, Map);
}

Value *llspec_simplify(Instruction *I, Value **Operands) {
  return simplifyInstructionWithOperands(I, {Operands, I->getNumOperands()}, I->getDataLayout());
}

void llspec_move_body(Function *From, Function *To) {
  To->splice(To->begin(), From);
  To->copyMetadata(From, 0);
  From->setSubprogram(nullptr);
}

void llspec_delete_body(Function *F) { F->deleteBody(); }
void llspec_copy_function_attributes(Function *To, Function *From) { To->copyAttributesFrom(From); }
void llspec_copy_variable_attributes(GlobalVariable *To, GlobalVariable *From) { To->copyAttributesFrom(From); }
void llspec_copy_thread_local_mode(GlobalValue *To, GlobalValue *From) {
  To->setThreadLocalMode(From->getThreadLocalMode());
}
void llspec_erase_global(GlobalValue *G) { G->eraseFromParent(); }
void llspec_remove_dead_constant_users(Constant *C) { C->removeDeadConstantUsers(); }
int llspec_is_dso_local(GlobalValue *G) { return G->isDSOLocal(); }
void llspec_set_dso_local(GlobalValue *G, int Local) { G->setDSOLocal(Local); }
void llspec_keep_symbol(GlobalValue *G) { appendToCompilerUsed(*G->getParent(), G); }
void llspec_erase_named_metadata(NamedMDNode *N) { N->eraseFromParent(); }

void llspec_move_before(Instruction *I, Instruction *Next) { I->moveBefore(Next->getIterator()); }
void llspec_copy_flags(Instruction *To, Value *From) { To->copyIRFlags(From); }
void llspec_drop_assumptions(Instruction *I) {
  I->dropPoisonGeneratingAnnotations();
  I->dropUBImplyingAttrsAndMetadata();
}
int llspec_may_have_side_effects(Instruction *I) { return I->mayHaveSideEffects(); }
int llspec_touches_memory(Instruction *I) { return I->mayReadOrWriteMemory(); }
void llspec_set_incoming_block(PHINode *P, unsigned I, BasicBlock *B) { P->setIncomingBlock(I, B); }
void llspec_remove_predecessor(BasicBlock *B, BasicBlock *From) { B->removePredecessor(From, true); }
int llspec_remove_unreachable_blocks(Function *F) { return removeUnreachableBlocks(*F); }

void llspec_set_object_options(LLVMTargetMachineRef Machine) {
  auto *Target = reinterpret_cast<TargetMachine *>(Machine);
  TargetOptions &Options = Target->Options;
  Options.UseInitArray = Options.FunctionSections = Options.DataSections = true;
  // A short loop that straddles two fetch blocks can run a tenth slower.
  if (Target->getTargetTriple().isX86())
    Options.LoopAlignment = 32;
}
}
