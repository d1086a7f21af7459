/* See kernel.c. */
#include "../case.h"

SPECIALIZE static int work(INDEX unsigned lanes, int x) { return lanes ? x * 10 : 0; }
static int (*const unused)(unsigned, int) __attribute__((used)) = work;
#ifndef REFERENCE
int ENTRY(work, int);
#endif

int second(int x) { return CALL(work, x); }
