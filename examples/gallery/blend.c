/* Alpha blending of premultiplied RGBA: interleaved channels, and saturation. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t red, green, blue, alpha;
} Pixel;

static uint8_t over(uint8_t top, uint8_t bottom, uint8_t alpha) {
    unsigned sum = top + (bottom * (255 - alpha) + 127) / 255;
    return sum > 255 ? 255 : sum;
}

LLSPEC_INLINE static void blend_pixels(LLSPEC_INDEX unsigned lanes, Pixel *restrict bottom,
                                       const Pixel *restrict top) {
    for (unsigned i = 0; i < lanes; i++) {
        bottom[i].red = over(top[i].red, bottom[i].red, top[i].alpha);
        bottom[i].green = over(top[i].green, bottom[i].green, top[i].alpha);
        bottom[i].blue = over(top[i].blue, bottom[i].blue, top[i].alpha);
        bottom[i].alpha = over(top[i].alpha, bottom[i].alpha, top[i].alpha);
    }
}

/* Draws `top` over `bottom`. */
LLSPEC_SPECIALIZE void blend(LLSPEC_INDEX unsigned lanes, Pixel *bottom, const Pixel *top, size_t count) {
    size_t at = 0;
    for (; count - at >= lanes; at += lanes) blend_pixels(lanes, bottom + at, top + at);
    for (; at < count; at++) blend_pixels(1, bottom + at, top + at);
}
