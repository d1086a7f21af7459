// Calls to `gone_*` become constants, with no change in what is printed.
#include <algorithm>
#include <array>
#include <cstdio>
#include <llspec.h>
#include <stdexcept>
#include <string_view>
#include <vector>

#define EVAL LLSPEC_EVAL __attribute__((noinline))

template <unsigned N> EVAL std::array<unsigned, N> gone_sorted(unsigned seed) {
  if (seed == 0) throw std::invalid_argument("seed");
  std::vector<unsigned> values;
  for (unsigned i = 0; i < 10 * N; i++) values.push_back(seed = seed * 1664525 + 1013904223);
  std::sort(values.begin(), values.end());
  std::array<unsigned, N> least;
  std::copy_n(values.begin(), N, least.begin());
  return least;
}

EVAL inline std::string_view gone_trim(const char *text) {
  std::string_view view = text;
  return view.substr(view.find_first_not_of(' '));
}

struct Shape {
  int width, height;
  EVAL int gone_area(const int &scale) const { return width * height * scale; }
};

// With a destructor to run, the calls are invokes.
struct Guard {
  ~Guard() { std::puts("done"); }
};

LLSPEC_SPECIALIZE void report(int one) {
  Guard guard;
  std::printf("%u %u\n", gone_sorted<20>(7)[one], gone_sorted<2>(7)[one]);
  std::string_view text = gone_trim("  text");
  std::printf("%s %zu %d\n", text.data(), text.size(), Shape{3, 4}.gone_area(5));
}

int main(int count, char **) { report(count); }
