// The kernels in Highway, for the CPU that builds them. The benchmark's sizes are whole vectors.
#define HWY_COMPILE_ONLY_STATIC
#include <hwy/highway.h>

#include <hwy/contrib/algo/find-inl.h>
#include <hwy/contrib/dot/dot-inl.h>

using namespace hwy::HWY_NAMESPACE;

extern "C" size_t highway_find_byte(const uint8_t *text, size_t length, uint8_t byte) {
    return Find(ScalableTag<uint8_t>(), byte, text, length);
}

extern "C" float highway_dot_f32(const float *a, const float *b, size_t length) {
    return Dot::Compute<0>(ScalableTag<float>(), a, b, length);
}

extern "C" int32_t highway_dot_i16(const int16_t *a, const int16_t *b, size_t length) {
    ScalableTag<int16_t> narrow;
    ScalableTag<int32_t> wide;
    auto even = Zero(wide), odd = Zero(wide);
    for (size_t at = 0; at < length; at += Lanes(narrow))
        even = ReorderWidenMulAccumulate(wide, LoadU(narrow, a + at), LoadU(narrow, b + at), even, odd);
    return GetLane(SumOfLanes(wide, Add(even, odd)));
}

// Even and odd channels go to 16-bit lanes, which needs no packing.
extern "C" void highway_blend(uint8_t *bottom, const uint8_t *top, size_t count) {
    ScalableTag<uint8_t> bytes;
    ScalableTag<uint16_t> words;
    alignas(16) static const uint8_t alphas[16] = {3,  128, 3,  128, 7,  128, 7,  128,
                                                   11, 128, 11, 128, 15, 128, 15, 128};
    for (size_t at = 0; at < 4 * count; at += Lanes(bytes)) {
        auto upper = LoadU(bytes, top + at);
        auto lower = BitCast(words, LoadU(bytes, bottom + at));
        auto rest = BitCast(words, TableLookupBytesOr0(Not(upper), LoadDup128(bytes, alphas)));
        auto scale = [&](auto channel) {
            return MulHigh(Add(Mul(channel, rest), Set(words, 128)), Set(words, 257));
        };
        auto scaled = Or(scale(And(lower, Set(words, 255))), ShiftLeft<8>(scale(ShiftRight<8>(lower))));
        StoreU(SaturatedAdd(upper, BitCast(bytes, scaled)), bytes, bottom + at);
    }
}

// Two vectors at a time, as in the gallery.
extern "C" void highway_mandelbrot(int32_t *counts, const float *real, const float *imaginary, size_t length,
                                   uint32_t limit) {
    ScalableTag<float> floats;
    ScalableTag<int32_t> integers;
    auto advance = [&](auto &x, auto &y, auto &count, size_t at) {
        auto xx = Mul(x, x), yy = Mul(y, y), xy = Mul(x, y);
        auto running = Le(Add(xx, yy), Set(floats, 4));
        x = IfThenElse(running, Add(Sub(xx, yy), LoadU(floats, real + at)), x);
        y = IfThenElse(running, Add(Add(xy, xy), LoadU(floats, imaginary + at)), y);
        count = Sub(count, VecFromMask(integers, RebindMask(integers, running)));
        return running;
    };
    for (size_t at = 0, lanes = Lanes(floats); at < length; at += 2 * lanes) {
        auto x0 = Zero(floats), y0 = x0, x1 = x0, y1 = x0;
        auto count0 = Zero(integers), count1 = count0;
        for (uint32_t step = 0; step < limit; step++)
            if (AllFalse(floats, Or(advance(x0, y0, count0, at), advance(x1, y1, count1, at + lanes)))) break;
        StoreU(count0, integers, counts + at), StoreU(count1, integers, counts + at + lanes);
    }
}
