#ifndef CURVE_H
#define CURVE_H

#include <stddef.h>
#include <stdint.h>

#define GAIN 3

void apply_curve(uint8_t *pixels, size_t count);

#endif
