/* An unnamed struct that the caller had no registers for, until the index freed one. */
#include "../case.h"

#include <stdarg.h>

struct pair { long a, b; };

SPECIALIZE static long take(INDEX unsigned lanes, int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    long total = lanes > 0;
    while (count--)
        total += va_arg(arguments, long);
    struct pair last = va_arg(arguments, struct pair);
    va_end(arguments);
    return total + 100 * last.a + 1000 * last.b;
}

SPECIALIZE long give(INDEX unsigned lanes, long x) { return take(lanes, 3, x, x, x, (struct pair){x + 1, x + 2}); }
