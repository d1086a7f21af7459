/* A byte search, as memchr. One step is a lane loop; the other is a leaf that switches onto vector types. */
#include <llspec.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

LLSPEC_INLINE static bool contains(LLSPEC_INDEX unsigned lanes, const uint8_t *text, uint8_t byte) {
    bool found = false;
    for (unsigned i = 0; i < lanes; i++) found |= text[i] == byte;
    return found;
}

#define MATCHES(count, Mask)                                                                                 \
    case count: {                                                                                            \
        typedef uint8_t Bytes __attribute__((ext_vector_type(count), aligned(1), may_alias));                \
        typedef bool Bits __attribute__((ext_vector_type(count)));                                           \
        union {                                                                                              \
            Bits bits;                                                                                       \
            Mask mask;                                                                                       \
        } equal = {__builtin_convertvector(*(const Bytes *)text == byte, Bits)};                             \
        return equal.mask;                                                                                   \
    }

/* Bit i tells whether text[i] is the byte. At most 64 lanes. */
LLSPEC_INLINE static uint64_t matches(LLSPEC_INDEX unsigned lanes, const uint8_t *text, uint8_t byte) {
    switch (lanes) {
        MATCHES(16, uint16_t)
        MATCHES(32, uint32_t)
        MATCHES(64, uint64_t)
    }
    uint64_t mask = 0;
    for (unsigned i = 0; i < lanes; i++) mask |= (uint64_t)(text[i] == byte) << i;
    return mask;
}

/* The position of the first such byte, or `length`. At most 16 lanes. */
LLSPEC_SPECIALIZE size_t find_byte(LLSPEC_INDEX unsigned lanes, const uint8_t *text, size_t length,
                                   uint8_t byte) {
    size_t at = 0;
    while (length - at >= 16 * lanes && !contains(16 * lanes, text + at, byte)) at += 16 * lanes;
    for (; length - at >= 4 * lanes; at += 4 * lanes) {
        uint64_t mask = matches(4 * lanes, text + at, byte);
        if (mask) return at + __builtin_ctzll(mask);
    }
    while (at < length && text[at] != byte) at++;
    return at;
}
