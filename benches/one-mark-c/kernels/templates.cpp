// Standard algorithms, in a template that stays a call.
#include "../kernel.h"
#include <algorithm>
#include <numeric>
#include <span>

template <class T> NOINLINE uint64_t summary(std::span<const T> values) {
  auto larger = [](T a, T b) { return std::max(a, b); };
  T largest = std::accumulate(values.begin(), values.end(), values[0], larger);
  return uint64_t(largest) + std::ranges::count_if(values, [&](T value) { return value > largest / 2; });
}

extern "C" MARK uint64_t kernel(const input *in, output *) {
  return summary<int32_t>({in->a, in->count}) + summary<uint64_t>({in->bits, in->count});
}
