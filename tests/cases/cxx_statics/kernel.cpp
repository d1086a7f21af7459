// Guarded statics and thread_locals are built once, and parameters with destructors are passed in place.
#include "../case.h"

#include "noisy.h"

static thread_local Noisy per_thread{1};

INLINE static int ticket(INDEX unsigned lanes) {
    static Noisy once{lanes ? 10 : 0};
    return ++once.value + ++per_thread.value;
}

template <class F> INLINE static void each(INDEX unsigned lanes, F body) {
    EACH_LANE body(l);
}

extern "C" SPECIALIZE int tickets(INDEX unsigned lanes, int n) {
    int count = 0;
    for (int i = 0; i < n; i += lanes)
        each(lanes, [&](unsigned) { count++; });
    return count + ticket(lanes) + shared().value++;
}
extern "C" int scalar_ticket() { return ticket(1); }

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" SPECIALIZE Noisy successor(INDEX unsigned lanes, Noisy from) {
    return Noisy{from.value + (lanes && from.self == &from)};
}
