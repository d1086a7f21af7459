// CPU and feature tables, which the C API does not expose.
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include <memory>

using namespace llvm;

// Tells `fact` that `subject` exists (`object` is empty), or stands in `relation` to `object`.
enum Relation { FeatureImplies, CpuHas, CpuTunes };
using Fact = void (*)(void *state, Relation relation, const char *subject, const char *object);

extern "C" void llspec_subtarget_facts(const char *name, Fact fact, void *state) {
  Triple triple{StringRef(name)};
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  std::unique_ptr<MCSubtargetInfo> info(target->createMCSubtargetInfo(triple, "", ""));
  auto relate = [&](Relation relation, const char *subject, const FeatureBitArray &bits) {
    fact(state, relation, subject, "");
    for (const auto &feature : info->getAllProcessorFeatures())
      if (bits.getAsBitset().test(feature.Value))
        fact(state, relation, subject, feature.Key);
  };
  for (const auto &feature : info->getAllProcessorFeatures())
    relate(FeatureImplies, feature.Key, feature.Implies);
  for (const auto &cpu : info->getAllProcessorDescriptions()) {
    relate(CpuHas, cpu.Key, cpu.Implies);
    relate(CpuTunes, cpu.Key, cpu.TuneImplies);
    if (triple.isAArch64())
      for (const auto &alias : AArch64::CpuAliases)
        if (alias.Name == cpu.Key)
          relate(CpuHas, alias.AltName.str().c_str(), cpu.Implies);
  }
}
