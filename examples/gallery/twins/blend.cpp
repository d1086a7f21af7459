#include "../../twin.hpp"

// The channels stay interleaved, and each pixel's alpha is copied to all four.
template <int N> INLINE void blend_bytes(uint8_t *bottom, const uint8_t *top) {
    U8<N> upper = load<U8<N>>(top), alpha = shuffle<N>(upper, upper, [](int i) { return i | 3; });
    U16<N> scaled = (convert<uint16_t>(load<U8<N>>(bottom)) * convert<uint16_t>(~alpha) + 127) / 255;
    store(bottom, __builtin_elementwise_add_sat(upper, convert<uint8_t>(scaled)));
}

extern "C" void TWIN(blend)(uint8_t *bottom, const uint8_t *top, size_t count) {
    size_t at = 0;
    for (; count - at >= LANES; at += LANES) blend_bytes<4 * LANES>(bottom + 4 * at, top + 4 * at);
    for (; at < count; at++) blend_bytes<4>(bottom + 4 * at, top + 4 * at);
}
