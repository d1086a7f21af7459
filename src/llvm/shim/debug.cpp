// What LLVM's C API lacks for reading types from debug info. Bindings only: the logic is in Rust.
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

struct TypeFields {
  const char *Name;
  size_t NameLength;
  uint64_t Bits;
  unsigned Tag, Encoding;
  bool Vector, Scoped;
  // What it is derived from, and its bounds or its result and parameters.
  Metadata *Base;
  const MDOperand *Members;
  size_t MemberCount;
};

extern "C" {

DIType *llspec_function_type(Function *F) { return F->getSubprogram() ? F->getSubprogram()->getType() : nullptr; }

TypeFields llspec_type_fields(DIType *T) {
  TypeFields Fields = {T->getName().data(), T->getName().size(), T->getSizeInBits(), T->getTag(), 0,
                       T->isVector(), T->getScope() && !isa<DIFile, DICompileUnit>(T->getScope()),
                       nullptr, nullptr, 0};
  MDTuple *Members = nullptr;
  if (auto *Basic = dyn_cast<DIBasicType>(T))
    Fields.Encoding = Basic->getEncoding();
  else if (auto *Derived = dyn_cast<DIDerivedType>(T))
    Fields.Base = Derived->getBaseType();
  else if (auto *Composite = dyn_cast<DICompositeType>(T))
    Fields.Base = Composite->getBaseType(), Members = Composite->getElements().get();
  else if (auto *Signature = dyn_cast<DISubroutineType>(T))
    Members = Signature->getTypeArray().get();
  if (Members)
    Fields.Members = Members->op_begin(), Fields.MemberCount = Members->getNumOperands();
  return Fields;
}

int64_t llspec_array_bound(Metadata *M) {
  auto *Range = dyn_cast_or_null<DISubrange>(M);
  auto *Count = Range ? dyn_cast_if_present<ConstantInt *>(Range->getCount()) : nullptr;
  return Count ? Count->getSExtValue() : -1;
}

void llspec_parameter_records(Function *F, void *Data,
                              void (*Each)(void *, unsigned, const char *, size_t, Value *)) {
  for (BasicBlock &B : *F)
    for (Instruction &I : B)
      for (DbgVariableRecord &R : filterDbgVars(I.getDbgRecordRange()))
        if (DILocalVariable *V = R.getVariable(); V->isParameter() && !R.getDebugLoc().getInlinedAt())
          Each(Data, V->getArg(), V->getName().data(), V->getName().size(),
               R.isDbgAssign() ? R.getAddress() : R.getNumVariableLocationOps() ? R.getValue() : nullptr);
}

bool llspec_has_debug_flags(Module *M, const char *Flags) {
  return any_of(M->debug_compile_units(), [&](DICompileUnit *Unit) { return Unit->getFlags() == Flags; });
}

void llspec_keep_only_locations(Module *M) {
  stripNonLineTableDebugInfo(*M);
  DebugInfoFinder Finder;
  Finder.processModule(*M);
  M->getOrInsertNamedMetadata("llvm.dbg.cu")->clearOperands();
  for (DICompileUnit *Old : Finder.compile_units()) {
    DICompileUnit *New = DIBuilder(*M).createCompileUnit(Old->getSourceLanguage(), Old->getFile(), Old->getProducer(),
                                                         Old->isOptimized(), "", 0, "", DICompileUnit::NoDebug);
    for (DISubprogram *Function : Finder.subprograms())
      if (Function->getUnit() == Old)
        Function->replaceUnit(New);
  }
}
}
