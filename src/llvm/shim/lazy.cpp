// Reads bitcode a function at a time, and writes it for ThinLTO. Bindings only.
#include "llvm-c/Core.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

static char *message(Error E) { return E ? LLVMCreateMessage(toString(std::move(E)).c_str()) : nullptr; }

extern "C" {

char *llspec_open_bitcode(LLVMContext *C, const char *Bytes, size_t Length, Module **Opened) {
  auto M = getOwningLazyBitcodeModule(MemoryBuffer::getMemBufferCopy({Bytes, Length}), *C, true);
  if (!M)
    return message(M.takeError());
  *Opened = M->release();
  return nullptr;
}

char *llspec_read_body(GlobalValue *G) { return message(G->materialize()); }
char *llspec_read_all(Module *M) { return message(M->materializeAll()); }

MemoryBuffer *llspec_thin_bitcode(Module *M) {
  ProfileSummaryInfo Profile(*M);
  ModuleSummaryIndex Summary = buildModuleSummaryIndex(*M, nullptr, &Profile);
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  WriteBitcodeToFile(*M, Stream, false, &Summary, true);
  return MemoryBuffer::getMemBufferCopy(Bytes).release();
}
}
