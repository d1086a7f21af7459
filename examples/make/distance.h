#ifndef DISTANCE_H
#define DISTANCE_H

#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

/* The number of bits that differ. */
LLSPEC_MULTIVERSION uint64_t distance(const uint64_t *a, const uint64_t *b, size_t count);

#endif
