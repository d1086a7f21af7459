/* File-level assembly and `used` data appear once, and a static that only assembly names keeps its name. */
#include "../case.h"

__attribute__((used)) static int from_c = 42;
__asm__(".data\n.balign 8\n.globl in_assembly, address_of_static\n"
        "in_assembly: .long 7, 0\n"
        "address_of_static: .quad from_c\n.text");
extern int in_assembly, *address_of_static;

#define REGISTER(n) __attribute__((used, section("registry"))) static const int entry##n = n
REGISTER(1);
extern const int __start_registry[], __stop_registry[];

SPECIALIZE int survey(INDEX unsigned lanes, int x) {
    REGISTER(20);
    for (const int *entry = __start_registry; entry < __stop_registry; entry++)
        x += *entry;
    from_c++;
    return lanes ? x + entry1 + 100 * in_assembly++ : 0;
}

SPECIALIZE __attribute__((section("own_text"), aligned(256))) int placed(int x) { return x + 1; }
SPECIALIZE __attribute__((used)) static int only_used(int x) { return x * 3; }
__asm__(".data\n.balign 8\n.globl address_of_function\naddress_of_function: .quad only_used\n.text");
