/* C's inline functions, whose symbol is elsewhere or nowhere, and a function that replaces the C library's. */
#include "../case.h"

#ifdef __OPTIMIZE__
#define HAS_BODY SPECIALIZE
#else
#define HAS_BODY
#endif

HAS_BODY inline int elsewhere(INDEX unsigned lanes, int x) { return lanes ? x + 1 : 0; }
HAS_BODY inline int also_elsewhere(int x) { return x + 2; }
INLINE extern inline __attribute__((always_inline, gnu_inline)) int nowhere(int x) { return x * 3; }
INLINE int exported(INDEX unsigned lanes, int x) { return lanes ? x - 4 : 0; }
SPECIALIZE __attribute__((visibility("hidden"), const)) int hidden(int x) { return x * x; }
SPECIALIZE __attribute__((optnone, noinline, cold)) int untouched(INDEX unsigned lanes, int x) { return lanes ? x : 0; }

SPECIALIZE unsigned long strlen(const char *text) {
    const char *end = text;
    while (*end)
        end++;
    return (unsigned long)(end - text);
}

SPECIALIZE int all(INDEX unsigned lanes, int x) {
    return untouched(lanes, hidden(exported(lanes, nowhere(also_elsewhere(elsewhere(lanes, x))))));
}
