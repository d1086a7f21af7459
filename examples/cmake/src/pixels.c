#include "curve.h"
#include <llspec.h>

LLSPEC_MULTIVERSION void brighten(uint8_t *image, size_t width, size_t height) {
  for (size_t row = 0; row < height; row++)
    apply_curve(image + row * width, width);
}
