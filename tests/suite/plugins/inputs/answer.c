/* A plugin in C. The tests vary it with -DABI and -DCOPIES. */
#include <llspec_plugin.h>

#ifndef ABI
#define ABI LLSPEC_PLUGIN_ABI
#endif
#ifndef COPIES
#define COPIES 1
#endif

const uint32_t llspec_plugin_abi = ABI;

static llspec_term answer(void *data, const llspec_call *call) {
  const llspec_host *host = data;
  llspec_view argument = host->view(0);
  if (argument.kind != LLSPEC_VALUE) return LLSPEC_NONE;
  uint32_t value = *(const uint8_t *)argument.bytes.data + 100 * call->lanes;
  return host->scalar(call->type, (llspec_bytes){&value, sizeof value});
}

void llspec_plugin_register(const llspec_host *host) {
  if (ABI != LLSPEC_PLUGIN_ABI) __builtin_trap();
  for (int i = 0; i < COPIES; i++) host->add(LLSPEC_TACTIC, (llspec_bytes){"answer", 6}, 1, answer, (void *)host);
}
