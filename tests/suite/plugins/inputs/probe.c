/* Calls the steps of probe.rs. Only those that are still called at run time have a fallback. */
#include <llspec.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint32_t Vector __attribute__((vector_size(16)));
typedef struct { uint64_t words[5]; } Big;

double mix(int8_t, uint64_t, bool, float, double);
int is_even(unsigned);
Vector reversed(Vector);
Big ramp(uint64_t);
int total(const int16_t *);
const char *shout(const char *);
double fold(const int *, double, double (*)(double, int));
const void *tabulate(unsigned, void (*)(void));
unsigned measure(unsigned (*)(const char *));
unsigned quarter(unsigned), scale(unsigned);
int at_least(int, int);
LLSPEC_STEP unsigned half(unsigned n) { return 1000 + n; }

static const int16_t shorts[] = {1, -2, 30};
static const int digits[] = {1, 2, 3};
static double append(double number, int digit) { return number * 10 + digit; }
static const char *name(unsigned n) { return n ? "odd" : "even"; }
static Big big(unsigned n) { return (Big){{n, 0, 0, 0, n * n}}; }
static unsigned length(const char *text) { unsigned n = 10; while (*text++) n++; return n; }

/* It is unmarked, but the optimizer may copy it into a variant. */
static unsigned helper(void) { return quarter(8); }

LLSPEC_SPECIALIZE unsigned inner(LLSPEC_INDEX unsigned lanes) { return lanes; }

LLSPEC_SPECIALIZE void report(int one) {
  printf("%g %d %u %lu\n", mix(-1, 20, true, 0.5f, 0.25), is_even(4), reversed((Vector){1, 2, 3, 4})[one], ramp(7).words[one + 3]);
  int16_t local[] = {4, 5};
  int sum = total(local);
  printf("%d %d %s %g\n", total(shorts + 1), sum, shout("caf\xc3\xa9"), fold(digits, 0.5, append));
  const char *const *names = tabulate(2, (void (*)(void))name);
  const Big *bigs = tabulate(4, (void (*)(void))big);
  printf("%s %lu %u\n", names[one], bigs[one + 2].words[4], measure(length));
  printf("%u %u %u %u\n", inner(half(quarter(24))), half(3), half(2 * one), scale(one));
  printf("%d %d %u\n", at_least(one, 5), at_least(9 * one, 5), helper());
}

int main(int count, char **arguments) {
  (void)arguments;
  report(count);
}
