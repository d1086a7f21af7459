// What LLVM's C API lacks for evaluating calls. Bindings only: the logic is in Rust.
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

extern "C" {

Value *llspec_strip_offsets(Value *Pointer, const DataLayout *Layout, int64_t *Offset) {
  APInt Sum(Layout->getIndexTypeSizeInBits(Pointer->getType()), 0);
  Value *Base = Pointer->stripAndAccumulateConstantOffsets(*Layout, Sum, true);
  *Offset = Sum.getSExtValue();
  return Base;
}

// The bytes of a number or of a plain array or vector, in this machine's order.
void llspec_raw_bytes(Value *V, void *Data, void (*Take)(void *, const void *, size_t)) {
  auto Number = [&](const APInt &N) { Take(Data, N.getRawData(), (N.getBitWidth() + 7) / 8); };
  if (auto *C = dyn_cast<ConstantDataSequential>(V))
    Take(Data, C->getRawDataValues().data(), C->getRawDataValues().size());
  else if (auto *C = dyn_cast<ConstantInt>(V); C && !V->getType()->isVectorTy())
    Number(C->getValue());
  else if (auto *C = dyn_cast<ConstantFP>(V); C && !V->getType()->isVectorTy())
    Number(C->getValue().bitcastToAPInt());
}

Value *llspec_number(Type *T, const uint64_t *Words, size_t Count) {
  APInt Bits(T->getPrimitiveSizeInBits(), ArrayRef(Words, Count));
  return ConstantExpr::getBitCast(ConstantInt::get(T->getContext(), Bits), T);
}

Value *llspec_constant_offset(Constant *Pointer, int64_t Offset) {
  LLVMContext &C = Pointer->getContext();
  Constant *Bytes = ConstantInt::getSigned(Type::getInt64Ty(C), Offset);
  return ConstantExpr::getGetElementPtr(Type::getInt8Ty(C), Pointer, Bytes);
}

Value *llspec_underlying_object(Value *Pointer) { return getUnderlyingObject(Pointer, 0); }
Value *llspec_change_to_call(InvokeInst *I) { return changeToCall(I); }
void llspec_change_to_unreachable(Instruction *I) { changeToUnreachable(I); }
void llspec_expand_constant_users(Constant *C) { convertUsersOfConstantsToInstructions(C); }
void llspec_clear_instruction_metadata(Instruction *I) { I->dropUnknownNonDebugMetadata(); }
void llspec_clear_call_attributes(CallBase *C) { C->setAttributes({}); }
}
