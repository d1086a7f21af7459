// The bits that `__builtin_cpu_supports` tests. They are an ABI, which compiler-rt and libgcc share.
#include "llvm/TargetParser/AArch64CPUFeatures.inc"

using Bit = void (*)(void *state, const char *feature, unsigned bit);

extern "C" void llspec_x86_support_bits(Bit tell, void *state) {
#define X86_FEATURE_COMPAT(ENUM, NAME, PRIORITY, BIT) tell(state, NAME, BIT);
#define X86_MICROARCH_LEVEL X86_FEATURE_COMPAT
#include "llvm/TargetParser/X86TargetParser.def"
}

extern "C" void llspec_aarch64_support_bits(Bit tell, void *state) {
  const struct {
    const char *feature;
    CPUFeatures bit;
  } bits[] = {{"fp-armv8", FEAT_FP},   {"neon", FEAT_SIMD},    {"crc", FEAT_CRC},         {"lse", FEAT_LSE},
              {"rdm", FEAT_RDM},       {"sha2", FEAT_SHA2},    {"sha3", FEAT_SHA3},       {"aes", FEAT_PMULL},
              {"fullfp16", FEAT_FP16}, {"rcpc", FEAT_RCPC},    {"dotprod", FEAT_DOTPROD}, {"i8mm", FEAT_I8MM},
              {"bf16", FEAT_BF16},     {"mops", FEAT_MOPS},    {"fp16fml", FEAT_FP16FML}, {"sve", FEAT_SVE},
              {"sve2", FEAT_SVE2},     {"jsconv", FEAT_JSCVT}, {"complxnum", FEAT_FCMA},  {"sm4", FEAT_SM4}};
  for (auto [feature, bit] : bits)
    tell(state, feature, bit);
}
