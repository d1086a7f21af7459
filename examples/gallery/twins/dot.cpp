#include "../../twin.hpp"

constexpr int N = 4 * LANES;

template <int M> INLINE float total(Vec<float, M> sums) {
    if constexpr (M == 1) return sums[0];
    else
        return total<M / 2>(shuffle<M / 2>(sums, sums, [](int i) { return i; }) +
                            shuffle<M / 2>(sums, sums, [](int i) { return M / 2 + i; }));
}

extern "C" float TWIN(dot_f32)(const float *a, const float *b, size_t length) {
    Vec<float, N> sums = 0;
    size_t at = 0;
    for (; length - at >= N; at += N) sums += load<Vec<float, N>>(a + at) * load<Vec<float, N>>(b + at);
    float sum = total<N>(sums);
    for (; at < length; at++) sum += a[at] * b[at];
    return sum;
}

extern "C" uint32_t TWIN(dot_i16)(const int16_t *a, const int16_t *b, size_t length) {
    U32<N> sums = 0;
    size_t at = 0;
    for (; length - at >= 2 * N; at += 2 * N) {
        auto wide = [&](const int16_t *from) {
            return convert<uint32_t>(load<Vec<int16_t, 2 * N>>(from + at));
        };
        U32<2 * N> products = wide(a) * wide(b);
        sums += shuffle<N>(products, products, [](int i) { return 2 * i; }) +
                shuffle<N>(products, products, [](int i) { return 2 * i + 1; });
    }
    uint32_t sum = __builtin_reduce_add(sums);
    for (; at < length; at++) sum += a[at] * b[at];
    return sum;
}
