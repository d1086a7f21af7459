// What the lane-loop fixtures share.
#include <llspec.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KERNEL(name, ...) LLSPEC_SPECIALIZE name(LLSPEC_INDEX unsigned lanes, __VA_ARGS__)
#define EACH_LANE for (unsigned i = 0; i < lanes; i++)
#define EACH_CHUNK for (size_t j = 0; j + lanes <= n; j += lanes)
