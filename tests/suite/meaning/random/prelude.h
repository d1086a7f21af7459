/* What the random programs and their driver share. MAX is the largest lane count. */
#include "llspec.h"

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef float f32;
typedef double f64;

#define LANES_OF(T) typedef struct { T v[MAX]; } lanes_##T;
LANES_OF(u8) LANES_OF(u16) LANES_OF(u32) LANES_OF(u64) LANES_OF(f32)
LANES_OF(i8) LANES_OF(i16) LANES_OF(i32) LANES_OF(i64) LANES_OF(f64)

/* Effects whose order and number the driver compares. */
void note(u64 value);
extern u64 total;
extern volatile u32 port;

/* The opposite of `k`, which no compiler can know. */
extern u32 opposite;

#define FOUR(i) ENTRY(i), ENTRY(i + 1), ENTRY(i + 2), ENTRY(i + 3)
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define TABLE(T, name) static const T name[] = {SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)};
#define ENTRY(i) (0x9e3779b97f4a7c15 * (i) * (i) >> 5)
TABLE(u8, bytes) TABLE(i16, shorts) TABLE(u32, words) TABLE(u64, longs)

/* `a`, `b` and `c` have 512 elements. `edge` has `n`, and then an unmapped page. */
#define PARAMETERS void *a, void *b, void *c, void *edge, unsigned n, u64 k
extern unsigned driver_lanes;
#ifdef TWIN
#define ADAPTER(name, ...) u64 name##_run(PARAMETERS) { return name(__VA_ARGS__); }
#else
/* Clang emits a static function only if something names it. */
#define ADAPTER(name, ...) \
    u64 name##_dispatch(PARAMETERS); \
    u64 name##_run(PARAMETERS) { int never = 0; return never ? name(__VA_ARGS__) : name##_dispatch(a, b, c, edge, n, k); }
#endif
