#include "curve.h"

/* No mark here: the one in pixels.c reaches this loop. */
void apply_curve(uint8_t *pixels, size_t count) {
  for (size_t i = 0; i < count; i++) {
    unsigned value = pixels[i] * GAIN / 2;
    pixels[i] = value < WHITE ? value : WHITE;
  }
}
