#include <llspec.h>

/* As little work as a call can do, so that nothing hides the dispatcher. */
LLSPEC_SPECIALIZE unsigned step(LLSPEC_INDEX unsigned lanes, unsigned x) { return x + lanes; }
