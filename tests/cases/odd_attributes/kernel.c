/* Attributes that pull against a mark, and kinds of symbol that few programs have. */
#include "../case.h"

#include <stdarg.h>

SPECIALIZE static inline __attribute__((always_inline)) int eager(INDEX unsigned lanes, int x) { return lanes ? x + 1 : 0; }
INLINE NOINLINE static int reluctant(INDEX unsigned lanes, int x) { return lanes ? x * 2 : 0; }
INLINE static int variadic(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    int last = 0;
    while (count--)
        last = va_arg(arguments, int);
    va_end(arguments);
    return last;
}

static int missing(int) __attribute__((weakref("not_linked")));
__attribute__((common)) int tentative;
__attribute__((visibility("protected"))) int guarded = 3;
static _Thread_local __attribute__((tls_model("initial-exec"), aligned(64))) int quick[16] = {[15] = 4};
static volatile const int port = 5;
enum width { NARROW = 1, WIDE = 16 };

SPECIALIZE __attribute__((flatten, hot, no_stack_protector)) int all(INDEX enum width lanes, int x) {
    x = variadic(2, 0, reluctant(lanes, eager(lanes, x)));
    return x + (missing ? missing(x) : 0) + tentative++ + guarded + quick[15]++ + port;
}

SPECIALIZE __attribute__((destructor)) static void last(void) { printf("%d %d\n", tentative, quick[15]); }
SPECIALIZE __attribute__((pure, minsize, noinline)) int peek(void) { return tentative; }
