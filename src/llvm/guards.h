// Guards against LLVM 22's own wrong results in vector code. They are in C++ because the clang hook needs them too.
#pragma once

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PatternMatch.h"

// InstCombine folds `select(mask, masked.load(p, mask), x)` into a load at the place of the select, even past a
// store to `p` (llvm-project issue 215453). A `freeze` between the two keeps that away.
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

// x86 code generation makes `pmulhw` of a shifted 64-bit product of 16-bit numbers, and then loses its sign
// (issue 218844). A fence between the two keeps that away, and is no instruction. This follows the optimizer.
inline void fenceWideProducts(llvm::Function &F) {
  using namespace llvm;
  using namespace PatternMatch;
  auto IsShort = [&](Value *V) { return ComputeMaxSignificantBits(V, F.getDataLayout()) <= 17; };
  for (Instruction &I : instructions(F)) {
    auto *Wide = dyn_cast<FixedVectorType>(I.getType());
    Value *A, *B;
    const APInt *Bits;
    if (!Wide || Wide->getScalarSizeInBits() != 64 || !F.getParent()->getTargetTriple().isX86() ||
        !match(&I, m_Shr(m_Mul(m_Value(A), m_Value(B)), m_APInt(Bits))) || Bits->ult(16) ||
        (Bits->uge(32) && !(IsShort(A) && IsShort(B))))
      continue;
    IRBuilder<> Builder(&I);
    Value *Floats = Builder.CreateBitCast(I.getOperand(0), VectorType::get(Builder.getDoubleTy(), Wide));
    I.setOperand(0, Builder.CreateBitCast(Builder.CreateArithmeticFence(Floats, Floats->getType()), Wide));
  }
}
