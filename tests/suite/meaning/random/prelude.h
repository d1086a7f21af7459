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

static const u8 table[16] = {7, 200, 0, 13, 255, 1, 128, 64, 99, 3, 31, 127, 18, 5, 240, 77};
