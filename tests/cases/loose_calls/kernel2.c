/* See kernel.c. */
#include "../case.h"

SPECIALIZE int unprototyped(INDEX unsigned lanes, int x) { return lanes ? -x : 0; }
