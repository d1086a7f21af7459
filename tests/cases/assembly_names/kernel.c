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
