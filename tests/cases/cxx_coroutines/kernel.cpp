// A coroutine's frame is made by one clone, and resumed by code that knows nothing of it.
#include "../case.h"

#include "counter.h"

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
extern "C" SPECIALIZE Counter sums(INDEX unsigned lanes, const int *in) {
    for (int total = 0, round = 0;; round++) {
        for (unsigned i = 0; i < 16; i += lanes)
            EACH_LANE total += in[i + l] + round;
        co_yield total;
    }
}

extern "C" MULTIVERSION int third(const int *in) {
    Counter counter = sums(4, in);
    return counter.next(), counter.next(), counter.next();
}
