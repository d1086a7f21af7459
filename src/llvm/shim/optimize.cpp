// LLVM's -O2 and -O3, with a say in where each pass runs. Bindings only: the logic is in Rust.
#include "../guards.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;

extern "C" void llspec_freeze_masked_loads(Function *F) { freezeMaskedLoads(*F); }

extern "C" void llspec_optimize(Module *M, TargetMachine *Machine, bool IsO3,
                                bool (*Skips)(const char *, size_t, const Function *)) {
  PassInstrumentationCallbacks Callbacks;
  OptNoneInstrumentation OptNone(false);
  OptNone.registerCallbacks(Callbacks);
  Callbacks.registerShouldRunOptionalPassCallback([&](StringRef Pass, const Any &Unit) {
    const auto *F = any_cast<const Function *>(&Unit);
    return !F || !Skips(Pass.data(), Pass.size(), *F);
  });
  guardVectorizer(Callbacks, [](const Function &) { return true; });
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  PassBuilder Builder(Machine, Tuning, std::nullopt, &Callbacks);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Cycles;
  ModuleAnalysisManager Modules;
  Builder.registerLoopAnalyses(Loops), Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(Cycles), Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);
  Builder.buildPerModuleDefaultPipeline(IsO3 ? OptimizationLevel::O3 : OptimizationLevel::O2).run(*M, Modules);
  for_each(*M, fenceWideProducts);
}
