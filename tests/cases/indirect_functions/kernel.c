/* The program's own ifuncs are resolved once, and a resolver may call marked code. x86-64 only. */
#include "../case.h"

static int resolved;
SPECIALIZE static int choose(int x) { return x & 1; }
static int add_one(int x) { return x + 1; }
SPECIALIZE static int add_two(int x) { return x + 2; }
static int (*resolve(void))(int) { return choose(++resolved) ? add_two : add_one; }
int chosen(int) __attribute__((ifunc("resolve")));

__attribute__((target_clones("avx2", "default"))) static int cloned(const int *in) {
    int total = 0;
    for (int i = 0; i < 16; i++)
        total += in[i];
    return total;
}

MULTIVERSION int both(INDEX unsigned lanes, const int *in) { return lanes ? chosen(cloned(in)) : 0; }
