/* Names that llspec would generate are taken by statics, and statics have the C library's names. */
#include "../case.h"

static int scale_x8 = 3;
NOINLINE static int scale_x4(int x) { return x + scale_x8++; }
NOINLINE static int write(int x) { return x + 1000; }
NOINLINE static int getenv(int x) { return x * 2; }
static int k_variant = 9;

SPECIALIZE int scale(INDEX unsigned lanes, int x) { return lanes ? getenv(write(scale_x4(x))) + k_variant++ : 0; }

/* A static's clone may not take an exported name. */
SPECIALIZE NOINLINE static int step(INDEX unsigned lanes, int x) { return lanes ? x + 1 : 0; }
int step_x8(int x); /* in main.c */
SPECIALIZE int steps(INDEX unsigned lanes, int x) { return step(lanes, x) + step_x8(x); }
