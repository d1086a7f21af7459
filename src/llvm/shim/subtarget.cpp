// CPU and feature tables, which the C API does not expose.
#include "llvm/MC/MCSubtargetInfo.h"
