// Four targets: the baseline, SSE4, AVX2 and AVX-512.
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_EMU128 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "small.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace small::HWY_NAMESPACE {
using namespace hwy::HWY_NAMESPACE;

void Scale(float *x, size_t length, float by) {
    ScalableTag<float> d;
    size_t at = 0;
    for (; length - at >= Lanes(d); at += Lanes(d)) StoreU(Mul(LoadU(d, x + at), Set(d, by)), d, x + at);
    for (; at < length; at++) x[at] *= by;
}
} // namespace small::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace small {
HWY_EXPORT(Scale);

void scale(float *x, size_t length, float by) { HWY_DYNAMIC_DISPATCH(Scale)(x, length, by); }
} // namespace small
#endif
