// The pass plugin that `llspec cc` loads into clang. Before any optimization, it hands a module with
// marks to llspec, and puts llspec's answer in its place. Clang then goes on as its flags say.

#include "../guards.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace {

// A list that llspec left in the environment. A separator ends each word.
SmallVector<StringRef> words(const char *Variable) {
  SmallVector<StringRef> Words;
  StringRef(getenv(Variable)).split(Words, '\x1f');
  Words.pop_back();
  return Words;
}

// Decided here, so that a file without marks never waits for another process.
bool mayHaveMark(const Module &M) {
  for (const GlobalVariable &G : M.globals()) {
    auto *Text = G.hasInitializer() ? dyn_cast<ConstantDataArray>(G.getInitializer()) : nullptr;
    if (G.getSection() == "llvm.metadata" && Text && Text->getRawDataValues().starts_with("llspec."))
      for (const User *U : G.users())
        if (auto *F = dyn_cast<Function>(U->getOperand(0)); !F || !F->isDeclaration())
          return true;
  }
  auto Requested = words("LLSPEC_HOOK_NAMES");
  auto IsMark = [](Attribute A) { return A.isStringAttribute() && A.getKindAsString().starts_with("llspec."); };
  // The one intrinsic that llspec asks for, `fmuladd`, rounds differently only among x86-64 CPUs.
  return any_of(M, [&](const Function &F) {
    return (!F.isDeclaration() || (F.isIntrinsic() && M.getTargetTriple().getArch() == Triple::x86_64)) &&
           (any_of(F.getAttributes().getFnAttrs(), IsMark) ||
            any_of(Requested, [&](StringRef Name) { return F.getName().contains(Name); }));
  });
}

// Module's own move assignment leaves COMDATs and named metadata dangling.
void replace(Module &M, Module &New) {
  M.dropAllReferences();
  for (GlobalValue &G : make_early_inc_range(M.global_values()))
    G.eraseFromParent();
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    Node.eraseFromParent();

  M.getComdatSymbolTable().swap(New.getComdatSymbolTable());
  M.setModuleInlineAsm(New.getModuleInlineAsm());
  M.getFunctionList().splice(M.end(), New.getFunctionList());
  for (GlobalVariable &G : make_early_inc_range(New.globals()))
    G.removeFromParent(), M.insertGlobalVariable(&G);
  for (GlobalAlias &G : make_early_inc_range(New.aliases()))
    G.removeFromParent(), M.insertAlias(&G);
  for (GlobalIFunc &G : make_early_inc_range(New.ifuncs()))
    G.removeFromParent(), M.insertIFunc(&G);
  for (NamedMDNode &Node : New.named_metadata())
    for (MDNode *Operand : Node.operands())
      M.getOrInsertNamedMetadata(Node.getName())->addOperand(Operand);
}

// Runs the command on a copy of the module.
Error exchange(Module &M, SmallVector<StringRef> Command, sys::fs::TempFile &File) {
  raw_fd_ostream Out(File.FD, /*shouldClose=*/false);
  WriteBitcodeToFile(M, Out);
  Out.flush();
  if (std::error_code Failure = Out.error())
    return Out.clear_error(), createFileError(File.TmpName, Failure);

  Command.append({M.getTargetTriple().str(), M.getSourceFileName(), File.TmpName});
  if (sys::ExecuteAndWait(Command[0], Command) != 0)
    return createStringError("llspec could not specialize " + M.getSourceFileName());

  auto Answer = errorOrToExpected(MemoryBuffer::getFile(File.TmpName));
  if (!Answer)
    return Answer.takeError();
  auto Specialized = parseBitcodeFile(**Answer, M.getContext());
  if (!Specialized)
    return Specialized.takeError();
  replace(M, **Specialized);
  return Error::success();
}

bool isVariant(const Function &F) { return F.hasFnAttribute("variant"); }

// Runs last. The linker would vectorize variants without the guards, so under LTO that is done here instead.
struct Finish : PassInfoMixin<Finish> {
  FunctionPassManager Vectorize;
  bool IsBeforeLink = false;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    if (!isVariant(F))
      return PreservedAnalyses::all();
    // Code for the baseline may be inlined anywhere, and would take the attribute along.
    if (IsBeforeLink && F.getFnAttribute("variant").getValueAsString() != "baseline") {
      Vectorize.run(F, Analyses);
      F.addFnAttr(Attribute::NoImplicitFloat);
    }
    fenceWideProducts(F);
    return PreservedAnalyses::none();
  }
};

struct Specialize : PassInfoMixin<Specialize> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    auto Command = words("LLSPEC_HOOK_COMMAND");
    if (Command.empty() || !mayHaveMark(M))
      return PreservedAnalyses::all();

    SmallString<128> Model;
    sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Model);
    sys::path::append(Model, "llspec-%%%%%%%%.bc");
    auto File = sys::fs::TempFile::create(Model, sys::fs::owner_read | sys::fs::owner_write);
    Error Failure = File ? exchange(M, Command, *File) : File.takeError();
    if (File)
      consumeError(File->discard());
    if (Failure)
      M.getContext().emitError(toString(std::move(Failure)));
    return PreservedAnalyses::none();
  }
};

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) { Passes.addPass(Specialize()); });
  guardVectorizer(*Builder.getPassInstrumentationCallbacks(), isVariant);
  Builder.registerOptimizerLastEPCallback(
      [&](ModulePassManager &Passes, OptimizationLevel Level, ThinOrFullLTOPhase Phase) {
        Finish Last;
        Last.IsBeforeLink = Phase != ThinOrFullLTOPhase::None;
        const char *Vectorize =
            "loop(loop-rotate),loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer";
        if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink && Level.getSpeedupLevel() > 1)
          cantFail(Builder.parsePassPipeline(Last.Vectorize, Vectorize));
        Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Last)));
      });
}

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "llspec", "1", registerPasses};
}
