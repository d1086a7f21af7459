// LLVM's -O3, with a say in where each pass runs. Bindings only: the logic is in Rust.
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

extern "C" void llspec_optimize(Module *M, TargetMachine *Machine,
                                bool (*Skips)(const char *, size_t, const Function *)) {
  PassInstrumentationCallbacks Callbacks;
  Callbacks.registerShouldRunOptionalPassCallback([&](StringRef Pass, const Any &Unit) {
    const auto *F = any_cast<const Function *>(&Unit);
    return !F || !Skips(Pass.data(), Pass.size(), *F);
  });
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
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(*M, Modules);
}
