// One heavy function, for clang's constexpr evaluator (-DCONSTEXPR) and for llspec.eval.
#include <llspec.h>

#ifdef CONSTEXPR
#define AT_BUILD_TIME consteval
#else
#define AT_BUILD_TIME LLSPEC_EVAL
#endif

// Counts the primes below a limit, by trial division.
AT_BUILD_TIME static unsigned count_primes(unsigned limit) {
  unsigned count = 0;
  for (unsigned n = 2; n < limit; n++) {
    unsigned divisor = 2;
    while (divisor * divisor <= n && n % divisor != 0) divisor++;
    count += divisor * divisor > n;
  }
  return count;
}

extern "C" LLSPEC_SPECIALIZE unsigned primes() { return count_primes(LIMIT); }
