// A chain of audio effects, behind virtual calls.
#include "../kernel.h"
#include <algorithm>

struct Effect {
  virtual void apply(int32_t *samples, size_t n) const = 0;
};

struct Gain : Effect {
  int32_t factor = 181;
  void apply(int32_t *samples, size_t n) const override {
    std::transform(samples, samples + n, samples, [f = factor](int32_t s) { return (s >> 12) * f; });
  }
};

struct Limiter : Effect {
  int32_t limit = 1 << 24;
  void apply(int32_t *samples, size_t n) const override {
    std::transform(samples, samples + n, samples, [l = limit](int32_t s) { return std::clamp(s, -l, l); });
  }
};

Gain gain;
Limiter limiter;
const Effect *chain[] = {&gain, &limiter, &gain};

extern "C" MARK uint64_t kernel(const input *in, output *out) {
  std::copy_n(in->a, in->count, out->ints);
  for (const Effect *effect : chain)
    effect->apply(out->ints, in->count);
  return 0;
}
