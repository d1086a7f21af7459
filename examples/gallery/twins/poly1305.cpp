#include "../../twin.hpp"
#include "../poly1305_scalar.h"

template <int N> struct Number {
    U64<N> limb[5];
};

template <int N> INLINE Number<N> read_blocks(const uint8_t *blocks, uint64_t top) {
    U64<N> a = load<U64<N>>(blocks), b = load<U64<N>>(blocks + 8 * N);
    U64<N> low = shuffle<N>(a, b, [](int i) { return 2 * i; });
    U64<N> high = shuffle<N>(a, b, [](int i) { return 2 * i + 1; });
    return {low & LIMB_MASK, low >> 26 & LIMB_MASK, (low >> 52 | high << 12) & LIMB_MASK,
            high >> 14 & LIMB_MASK, high >> 40 | top << 24};
}

template <int N> INLINE Number<N> operator+(Number<N> a, Number<N> b) {
    for (int k = 0; k < 5; k++) a.limb[k] += b.limb[k];
    return a;
}

template <int N> INLINE void carry(Number<N> &n, int from) {
    n.limb[(from + 1) % 5] += (n.limb[from] >> 26) * (uint64_t)(from == 4 ? 5 : 1);
    n.limb[from] &= LIMB_MASK;
}

template <int N> INLINE Number<N> operator*(Number<N> a, Number<N> b) {
    Number<N> product = {};
#pragma unroll
    for (int k = 0; k < 5; k++)
#pragma unroll
        for (int j = 0; j < 5; j++)
            product.limb[k] +=
                (a.limb[j] & UINT32_MAX) * ((j <= k ? b.limb[k - j] : 5 * b.limb[5 + k - j]) & UINT32_MAX);
#pragma unroll
    for (int k = 0; k < 3; k++) carry(product, k), carry(product, (k + 3) % 5);
    carry(product, 3);
    return product;
}

template <int N> INLINE Number<1> absorb(Number<1> r, const uint8_t *blocks, size_t groups) {
    Number<1> power = r, total;
    Number<N> step, last;
#pragma unroll
    for (int i = N - 1; i >= 0; i--) {
        for (int k = 0; k < 5; k++) last.limb[k][i] = power.limb[k][0];
        if (i > 0) power = power * r;
    }
    for (int k = 0; k < 5; k++) step.limb[k] = power.limb[k][0];

    Number<N> sum = read_blocks<N>(blocks, 1);
    for (size_t group = 1; group < groups; group++)
        sum = sum * step + read_blocks<N>(blocks + 16 * N * group, 1);
    sum = sum * last;
    for (int k = 0; k < 5; k++) total.limb[k] = __builtin_reduce_add(sum.limb[k]);
    return total;
}

extern "C" void TWIN(poly1305)(uint8_t *tag, const uint8_t *message, size_t length, const uint8_t *key) {
    constexpr int WIDE = (LANES + 1) / 2;
    uint8_t clamped[16];
    clamp(clamped, key);
    Number<1> h = {}, r = read_blocks<1>(clamped, 0);

    size_t groups = length / (16 * WIDE), at = 0;
    if (groups > 1) h = absorb<WIDE>(r, message, groups), at = 16 * WIDE * groups;
    for (; length - at >= 16; at += 16) h = (h + read_blocks<1>(message + at, 1)) * r;
    if (at < length) {
        uint8_t padded[16] = {};
        __builtin_memcpy(padded, message + at, length - at);
        padded[length - at] = 1;
        h = (h + read_blocks<1>(padded, 0)) * r;
    }
    uint64_t limbs[5];
    for (int k = 0; k < 5; k++) limbs[k] = h.limb[k][0];
    finish(tag, limbs, key);
}
