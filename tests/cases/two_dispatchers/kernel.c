/* Each file calls the dispatcher of its own static function, and the two have one name. */
#include "../case.h"

SPECIALIZE static int work(INDEX unsigned lanes, int x) { return lanes ? x + 1 : 0; }
static int (*const unused)(unsigned, int) __attribute__((used)) = work;
#ifndef REFERENCE
int ENTRY(work, int);
#endif

int first(int x) { return CALL(work, x); }
