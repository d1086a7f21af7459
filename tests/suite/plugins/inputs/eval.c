/* Calls to `gone_*` become constants, and calls to `left_*` must stay. Neither may change what is printed. */
#include <assert.h>
#include <errno.h>
#include <llspec.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EVAL LLSPEC_EVAL __attribute__((noinline)) static

typedef struct { char tag; double ratio; } Pair;
typedef struct { float x, y, z; } Point;
typedef struct { char tag; uint64_t words[5]; const char *name; } Big;
typedef uint32_t Vector __attribute__((vector_size(16)));

static const char *const names[] = {"zero", "one", "two"};
static const int first[2] = {1, 2}, second[2] = {3, 4};
static int twice(int x) { return 2 * x; }
static int negate(int x) { return -x; }
uint16_t shared[4];

EVAL uint64_t gone_fibonacci(unsigned n) { return n < 2 ? n : gone_fibonacci(n - 1) + gone_fibonacci(n - 2); }
EVAL Pair gone_pair(int n) { return (Pair){'p', 1.0 / n}; }
EVAL Point gone_point(float t) { return (Point){cosf(t), sinf(t), t * t + 1}; }
EVAL Vector gone_vector(Vector v) { return v * v; }
EVAL unsigned __int128 gone_wide(int bits) { return ((unsigned __int128)3 << bits) / 7; }
EVAL long double gone_long(int n) { return 1.0L / n; }
EVAL const char *gone_name(int n) { return names[n] + 1; }
EVAL const int *gone_end(int n) { return n ? first + 2 : second + 2; }
EVAL int (*gone_pick(int n))(int) { return n ? twice : negate; }
EVAL int gone_apply(int (*f)(int), int x) { return f(f(x)); }
EVAL size_t gone_length(const char *text) { return strlen(text) + (size_t)(strchr(text, 'l') - text); }
EVAL uint64_t gone_total(Big big) { return big.words[0] + big.words[4] + (uint64_t)big.name[0]; }
EVAL int gone_sum(const int *values, int n) { return n ? values[0] + gone_sum(values + 1, n - 1) : 0; }

EVAL Big gone_big(int n) {
  Big big = {'b', {0}, names[n]};
  for (int i = 0; i < 5; i++) big.words[i] = gone_fibonacci(20 + i);
  return big;
}

/* It reads what it has written, compares pointers, and has effects only on paths that it does not take. */
EVAL uint16_t *gone_fill(uint16_t *table, int n, int stride) {
  assert(n > 0);
  if (stride > 9) puts("never");
  *table = 1;
  for (uint16_t *p = table + stride; p != table + n * stride; p += stride) *p = p[-stride] * 3;
  return table + n;
}

EVAL int gone_primes(int limit) {
  char *composite = calloc(limit, 1);
  int count = 0;
  for (int n = 2; n < limit; n++)
    if (!composite[n]) {
      count++;
      for (int multiple = n; multiple < limit; multiple += n) composite[multiple] = 1;
    }
  memset(composite, 1, (size_t)limit);
  free(composite);
  return count;
}

EVAL int gone_cell(int row, int column) { return (int)gone_fibonacci(row + 12) * column; }

EVAL int left_guarded(int x) { return x ? 60 / x : (abort(), 0); }
EVAL int left_variable(int x) { return x * x; }
EVAL void left_update(uint16_t *table) { table[0] += table[1] == 12345; }
EVAL void left_optional(uint16_t *table) { if (table) *table = 7; }
EVAL void left_overlap(uint16_t *a, uint16_t *b) { *a = 1, *b = 2, *a += 10; }
EVAL int left_aligned(uint16_t *table) { return (uintptr_t)table % 2; }
EVAL double left_errno(double x) { return sqrt(x); }
LLSPEC_EVAL __attribute__((weak)) int left_replaceable(int x) { return x; }

LLSPEC_SPECIALIZE void report(int one, uint16_t *out, uint16_t *same, uint16_t *none) {
  Pair pair = gone_pair(3);
  Point point = gone_point(0.3f);
  printf("%lu %c %a %a %a %a\n", gone_fibonacci(gone_fibonacci(8)), pair.tag, pair.ratio, point.x, point.y, point.z);
  printf("%u %lx %La\n", gone_vector((Vector){1, 2, 3, 4})[one], (uint64_t)(gone_wide(100) >> 50), gone_long(3));
  printf("%s %d %d %d\n", gone_name(2), gone_name(1) == names[1] + 1, gone_end(1)[-one], gone_end(0)[-one]);
  printf("%d %d %zu %d\n", gone_pick(1)(one), gone_apply(twice, 5), gone_length("hello"), gone_primes(100000));
  Big big = gone_big(2);
  uint64_t total = gone_total(big);
  printf("%c %lu %s %lu\n", big.tag, big.words[one], big.name, total);
  int values[] = {5, 6, 7};
  values[1] = 60;
  printf("%d %d\n", gone_sum(values, 3), gone_sum(second, 2));

  uint16_t local[8];
  printf("%td %td\n", gone_fill(local, 8, 1) - local, gone_fill(out + 1, 4, 2) - out);
  gone_fill(shared, 4, 1);
  for (int i = 0; i < 8; i++) printf("%d %d %d\n", local[i * one], out[i], shared[i % 4]);

  /* The arguments are constant in each trip. */
  for (int row = 9; row > -3; row -= 4) {
    int column = 1;
    do printf("%d %s ", gone_cell(row, first[column - 1] * 3), gone_name(column));
    while (++column < 3);
  }
#pragma clang loop unroll(disable)
  for (int i = 0; i < 4; i++)
    if (i >= one) printf("%d\n", left_guarded(i));

  left_update(out + 1);
  left_optional(none);
  left_overlap(out, same);
  printf("%d %d %d %d %d\n", left_variable(one), out[0], out[1], left_aligned(out), left_replaceable(3));
  errno = 0;
  int invalid = isnan(left_errno(-1));
  printf("%d %d\n", !!invalid, errno == EDOM);
}

int main(int count, char **arguments) {
  uint16_t out[9] = {9, 9, 12345, 9, 9, 9, 9, 9, 9};
  report(count, out, out + count - 1, (uint16_t *)arguments[1]);
}
