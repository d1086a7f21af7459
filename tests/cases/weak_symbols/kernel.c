/* The linker may replace a weak body or a weak constant, and a weak declaration may be null. */
#include "../case.h"

#define WEAK __attribute__((weak))

WEAK int unmarked(int x) { return x + 1; }
WEAK SPECIALIZE int marked(int x) { return x + 2; }
WEAK SPECIALIZE int indexed(INDEX unsigned lanes, int x) { return lanes ? x + 3 : 0; }
WEAK INLINE int inlined(int x) { return x + 4; }
WEAK SPECIALIZE int stays(INDEX unsigned lanes, int x) { return lanes ? x + 5 : 0; }
WEAK const int limit = 6;
WEAK int absent(int);
extern WEAK int absent_data;

MULTIVERSION void report(INDEX unsigned lanes, int x) {
    printf("%d %d %d %d %d %d\n", unmarked(x), marked(x), indexed(lanes, x), inlined(x), stays(lanes, x), limit);
    printf("%d %d\n", absent ? absent(x) : -1, &absent_data ? absent_data : -1);
}
