#include "../../twin.hpp"

constexpr int N = 4 * LANES;

INLINE auto equal(const uint8_t *text, uint8_t byte) { return load<U8<N>>(text) == byte; }

extern "C" size_t TWIN(find_byte)(const uint8_t *text, size_t length, uint8_t byte) {
    size_t at = 0;
    for (; length - at >= 4 * N; at += 4 * N) {
        const uint8_t *next = text + at;
        if (bits(equal(next, byte) | equal(next + N, byte) | equal(next + 2 * N, byte) |
                 equal(next + 3 * N, byte)))
            break;
    }
    for (; length - at >= N; at += N)
        if (uint64_t mask = bits(equal(text + at, byte))) return at + __builtin_ctzll(mask);
    while (at < length && text[at] != byte) at++;
    return at;
}
