#include <llspec.h>

LLSPEC_SPECIALIZE void scale(LLSPEC_INDEX unsigned lanes, float *x, unsigned long length, float by) {
    unsigned long at = 0;
    for (; length - at >= lanes; at += lanes)
        for (unsigned i = 0; i < lanes; i++) x[at + i] *= by;
    for (; at < length; at++) x[at] *= by;
}
