// LLVM 22's InstCombine folds `select(mask, masked.load(p, mask), x)` into a load at the place of the select,
// even past a store to `p` (llvm-project issue 215453). A baseline has no masked loads, so only variants would
// go wrong. A `freeze` between the two keeps the fold away. The shim and the clang hook both need this.
#pragma once

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassInstrumentation.h"

inline void freezeMaskedLoads(llvm::Function &F) {
  using namespace llvm;
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<IntrinsicInst>(&I);
    if (!Load || Load->getIntrinsicID() != Intrinsic::masked_load || all_of(I.users(), IsaPred<FreezeInst>))
      continue;
    auto *Frozen = new FreezeInst(Load, "", std::next(I.getIterator()));
    Frozen->setDebugLoc(I.getDebugLoc());
    I.replaceUsesWithIf(Frozen, [&](Use &U) { return U.getUser() != Frozen; });
  }
}

// Does so for the loads that the loop vectorizer makes, in the functions that `Applies` accepts.
inline void guardVectorizer(llvm::PassInstrumentationCallbacks &Callbacks, bool (*Applies)(const llvm::Function &)) {
  using namespace llvm;
  Callbacks.registerAfterPassCallback([=](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
    const auto *F = Pass == "LoopVectorizePass" ? any_cast<const Function *>(&Unit) : nullptr;
    if (F && Applies(**F))
      freezeMaskedLoads(const_cast<Function &>(**F));
  });
}
