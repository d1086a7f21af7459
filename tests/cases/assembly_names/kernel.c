/* Assembly in a function may name a file's statics and local labels, and may define a label of its own.
 * x86-64 only. */
#include "../case.h"

__attribute__((used)) static int secret = 11;
__asm__(".text\nlocal_routine: lea 1(%rdi), %eax\nret");
int local_routine(int);

SPECIALIZE int by_name(INDEX unsigned lanes, int x) {
    __asm__("add secret(%%rip), %0" : "+r"(x) : : "cc");
    return lanes ? local_routine(x) : 0;
}

SPECIALIZE NOINLINE int with_label(INDEX unsigned lanes, int x) {
    __asm__ volatile(".globl only_once\nonly_once: inc %0" : "+r"(x) : : "cc");
    return lanes ? x : 0;
}

SPECIALIZE __attribute__((naked)) int bare(int x) { __asm__("lea 5(%rdi), %eax\nret"); }
SPECIALIZE int renamed(int x) __asm__("other_name");
int renamed(int x) { return bare(x) * 2; }

/* At the baseline no value lives in the upper half of a register, so this has nothing to declare. */
SPECIALIZE void cleared(INDEX unsigned lanes, int *out, const int *in) {
    int v[lanes];
    for (unsigned i = 0; i < 16; i += lanes) {
        EACH_LANE v[l] = in[i + l] * 3;
        if (__builtin_cpu_supports("avx"))
            __asm__ volatile("vzeroupper");
        EACH_LANE out[i + l] = v[l];
    }
}
