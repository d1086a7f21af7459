/* A checksum behind a structure of function pointers that the program may change. */
#include "../kernel.h"

static uint32_t weighted(const uint8_t *bytes, size_t n) {
  uint32_t sum = 0;
  for (uint32_t i = 0; i < n; i++)
    sum += bytes[i] * (i + 1);
  return sum;
}

static uint32_t mixed(const uint8_t *bytes, size_t n) {
  uint32_t sum = 0;
  for (size_t i = 0; i < n; i++)
    sum ^= bytes[i] * 2654435761u;
  return sum;
}

struct {
  uint32_t (*first)(const uint8_t *, size_t), (*second)(const uint8_t *, size_t);
} hooks = {weighted, mixed};

MARK uint64_t kernel(const struct input *in, union output *out) {
  (void)out;
  return (uint64_t)hooks.first(in->bytes, in->count) << 32 | hooks.second(in->bytes, in->count);
}
