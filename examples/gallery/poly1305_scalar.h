/* The steps of Poly1305 that run once for each message. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define LIMB_MASK 0x3ffffff

static inline uint64_t load64(const uint8_t *bytes) {
    uint64_t word;
    __builtin_memcpy(&word, bytes, 8);
    return word;
}

static inline void clamp(uint8_t r[16], const uint8_t key[32]) {
    uint64_t halves[2] = {load64(key) & 0x0ffffffc0fffffff, load64(key + 8) & 0x0ffffffc0ffffffc};
    __builtin_memcpy(r, halves, 16);
}

/* Reduces five 26-bit limbs, which may have grown, modulo 2^130 - 5, and adds the second half of the key. */
static inline void finish(uint8_t tag[16], uint64_t h[5], const uint8_t key[32]) {
    h[0] += (h[4] >> 26) * 5, h[4] &= LIMB_MASK;
    uint64_t too_large = 5;
    for (int k = 0; k < 5; k++) too_large = (too_large + h[k]) >> 26;
    __uint128_t sum;
    __builtin_memcpy(&sum, key + 16, 16);
    sum += 5 * too_large;
    for (int k = 0; k < 5; k++) sum += (__uint128_t)h[k] << 26 * k;
    __builtin_memcpy(tag, &sum, 16);
}
