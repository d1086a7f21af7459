// LLVM's analyses, and the edits that go with them. Bindings only: the logic is in Rust.
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

extern "C" {

void llspec_loops(Function *F, void *Data, void (*Found)(void *, unsigned, BasicBlock *const *, size_t)) {
  DominatorTree Tree(*F);
  LoopInfo Loops(Tree);
  for (Loop *L : Loops.getLoopsInPreorder())
    Found(Data, L->getLoopDepth(), L->getBlocks().data(), L->getNumBlocks());
}

void llspec_set_loop_note(Instruction *Branch, const char *Name, size_t Length, int Present) {
  LLVMContext &C = Branch->getContext();
  MDNode *Note = MDNode::get(C, MDString::get(C, {Name, Length}));
  MDNode *Old = Branch->getMetadata(LLVMContext::MD_loop);
  Branch->setMetadata(LLVMContext::MD_loop,
                      makePostTransformationMetadata(C, Old, StringRef(Name, Length), {&Note, Present ? 1u : 0u}));
}

int llspec_may_alias(Instruction *A, Value *BaseA, Instruction *B, Value *BaseB) {
  Function &F = *A->getFunction();
  thread_local TargetLibraryInfoImpl Library{Triple()};
  TargetLibraryInfo Info(Library);
  AssumptionCache Assumptions(F);
  BasicAAResult Basic(F.getDataLayout(), F, Info, Assumptions);
  TypeBasedAAResult Types(false);
  ScopedNoAliasAAResult Scopes;
  AAResults All(Info);
  All.addAAResult(Basic), All.addAAResult(Types), All.addAAResult(Scopes);
  BatchAAResults Batch(All);
  Batch.enableCrossIterationMode();
  return !Batch.isNoAlias(MemoryLocation::getBeforeOrAfter(BaseA, A->getAAMetadata()),
                          MemoryLocation::getBeforeOrAfter(BaseB, B->getAAMetadata()));
}

void llspec_copy_alias_facts(Instruction *To, Instruction *From) { To->setAAMetadata(From->getAAMetadata()); }
void llspec_drop_alias_facts(Instruction *I) { I->setAAMetadata(AAMDNodes()); }
int llspec_is_speculatable(Instruction *I) { return isSafeToSpeculativelyExecute(I); }
unsigned llspec_active_bits(Value *V, Instruction *At) {
  return computeKnownBits(V, At->getDataLayout()).countMaxActiveBits();
}

uint64_t llspec_dereferenceable_bytes(Value *Pointer, Instruction *At) {
  bool MayBeNull, MayBeFreed;
  uint64_t Bytes = Pointer->getPointerDereferenceableBytes(At->getDataLayout(), MayBeNull, MayBeFreed);
  return MayBeNull ? 0 : Bytes;
}

int llspec_is_elementwise(Function *F) { return isTriviallyVectorizable(F->getIntrinsicID()); }
int llspec_takes_scalar(Function *F, unsigned I) {
  return isVectorIntrinsicWithScalarOpAtArg(F->getIntrinsicID(), I, nullptr);
}
int llspec_is_overloaded_on(Function *F, int64_t I) {
  return isVectorIntrinsicWithOverloadTypeAtArg(F->getIntrinsicID(), I, nullptr);
}

void llspec_merge_definition(Instruction *I, Value *Other, BasicBlock *From) {
  SSAUpdater Updater;
  Updater.Initialize(I->getType(), I->getName());
  Updater.AddAvailableValue(I->getParent(), I);
  Updater.AddAvailableValue(From, Other);
  for (Use *U : to_vector(make_pointer_range(I->uses())))
    if (auto *User = cast<Instruction>(U->getUser()); isa<PHINode>(User) || User->getParent() != I->getParent())
      Updater.RewriteUse(*U);
}
}
