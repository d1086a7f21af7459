/* What every kernel takes. `run` defines MARK, once for each way to build. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stddef.h>
#include <stdint.h>

enum { CAPACITY = 1 << 16 };

struct input {
  size_t count; /* A power of two, from 64 to CAPACITY. */
  int32_t a[CAPACITY], b[CAPACITY];
  uint64_t bits[CAPACITY];
  float x[CAPACITY];
  uint8_t bytes[CAPACITY];
};

union output {
  int32_t ints[CAPACITY];
  float floats[CAPACITY];
  uint8_t bytes[CAPACITY];
};

#define NOINLINE __attribute__((noinline))

#endif
