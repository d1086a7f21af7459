/* What the cases share. With -DREFERENCE=LANES, main calls the unspecialized program instead. */
#include <stdio.h>

#define SPECIALIZE __attribute__((annotate("llspec.specialize")))
#define MULTIVERSION __attribute__((annotate("llspec.multiversion")))
#define INLINE __attribute__((annotate("llspec.inline")))
#define INDEX __attribute__((annotate("llspec.index")))
#define NOINLINE __attribute__((noinline))
#define EACH_LANE for (unsigned l = 0; l < lanes; l++)

/* Declares or calls an entry whose first parameter is the index. */
#ifdef REFERENCE
#define ENTRY(name, ...) name(unsigned, __VA_ARGS__)
#define CALL(name, ...) name(REFERENCE, __VA_ARGS__)
#else
#define ENTRY(name, ...) name##_dispatch(__VA_ARGS__)
#define CALL(name, ...) name##_dispatch(__VA_ARGS__)
#endif
