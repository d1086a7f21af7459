/* Poly1305 (RFC 8439), with every `lanes`-th block in one lane. Structs are passed by value. */
#include "poly1305_scalar.h"
#include <llspec.h>

enum { MAX_LANES = 16 };

/* In each lane, a number modulo 2^130 - 5, as five limbs of about 26 bits. */
typedef struct {
    uint64_t limb[5][MAX_LANES];
} Number;

static uint64_t widening_multiply(uint32_t a, uint32_t b) { return (uint64_t)a * b; }

/* Reads a block into each lane, with `top` as bit 128. */
LLSPEC_INLINE static Number read_blocks(LLSPEC_INDEX unsigned lanes, const uint8_t *blocks, uint64_t top) {
    Number n;
    for (unsigned i = 0; i < lanes; i++) {
        uint64_t low = load64(blocks + 16 * i), high = load64(blocks + 16 * i + 8);
        n.limb[0][i] = low & LIMB_MASK;
        n.limb[1][i] = low >> 26 & LIMB_MASK;
        n.limb[2][i] = (low >> 52 | high << 12) & LIMB_MASK;
        n.limb[3][i] = high >> 14 & LIMB_MASK;
        n.limb[4][i] = high >> 40 | top << 24;
    }
    return n;
}

LLSPEC_INLINE static Number add(LLSPEC_INDEX unsigned lanes, Number a, Number b) {
    for (int k = 0; k < 5; k++)
        for (unsigned i = 0; i < lanes; i++) a.limb[k][i] += b.limb[k][i];
    return a;
}

LLSPEC_INLINE static Number carry(LLSPEC_INDEX unsigned lanes, Number n, int from) {
    for (unsigned i = 0; i < lanes; i++) {
        n.limb[(from + 1) % 5][i] += (n.limb[from][i] >> 26) * (from == 4 ? 5 : 1);
        n.limb[from][i] &= LIMB_MASK;
    }
    return n;
}

LLSPEC_INLINE static Number multiply(LLSPEC_INDEX unsigned lanes, Number a, Number b) {
    Number product = {0};
    for (int k = 0; k < 5; k++)
        for (int j = 0; j < 5; j++)
            for (unsigned i = 0; i < lanes; i++) {
                uint64_t factor = j <= k ? b.limb[k - j][i] : 5 * b.limb[5 + k - j][i];
                product.limb[k][i] += widening_multiply(a.limb[j][i], factor);
            }
    /* Two chains of carries, which run side by side. */
    for (int k = 0; k < 3; k++) product = carry(lanes, carry(lanes, product, k), (k + 3) % 5);
    return carry(lanes, product, 3);
}

/* Takes `groups` times `lanes` blocks, at least one group, into lane 0 of h. */
LLSPEC_INLINE static Number absorb(LLSPEC_INDEX unsigned lanes, Number h, Number r, const uint8_t *blocks,
                                   size_t groups) {
    /* Each lane of `step` is r^lanes, and lane i of `last` is r^(lanes - i). */
    Number power = r, step, last;
    for (unsigned i = lanes; i-- > 0;) {
        for (int k = 0; k < 5; k++) last.limb[k][i] = power.limb[k][0];
        if (i > 0) power = multiply(1, power, r);
    }
    for (int k = 0; k < 5; k++)
        for (unsigned i = 0; i < lanes; i++) step.limb[k][i] = power.limb[k][0];

    Number sum = add(1, read_blocks(lanes, blocks, 1), h);
    for (size_t group = 1; group < groups; group++)
        sum = add(lanes, multiply(lanes, sum, step), read_blocks(lanes, blocks + 16 * lanes * group, 1));
    sum = multiply(lanes, sum, last);

    Number total = {0};
    for (int k = 0; k < 5; k++)
        for (unsigned i = 0; i < lanes; i++) total.limb[k][0] += sum.limb[k][i];
    return total;
}

LLSPEC_SPECIALIZE void poly1305(LLSPEC_INDEX unsigned lanes, uint8_t tag[16], const uint8_t *message,
                                size_t length, const uint8_t key[32]) {
    /* A vector holds half as many 64-bit lanes. */
    unsigned wide = (lanes + 1) / 2;
    uint8_t clamped[16];
    clamp(clamped, key);
    Number h = {0}, r = read_blocks(1, clamped, 0);

    size_t groups = length / (16 * wide), at = 0;
    if (groups > 1) {
        h = absorb(wide, h, r, message, groups);
        at = 16 * wide * groups;
    }
    for (; length - at >= 16; at += 16) h = multiply(1, add(1, h, read_blocks(1, message + at, 1)), r);
    if (at < length) {
        uint8_t padded[16] = {0};
        __builtin_memcpy(padded, message + at, length - at);
        padded[length - at] = 1;
        h = multiply(1, add(1, h, read_blocks(1, padded, 0)), r);
    }
    uint64_t limbs[5];
    for (int k = 0; k < 5; k++) limbs[k] = h.limb[k][0];
    finish(tag, limbs, key);
}
