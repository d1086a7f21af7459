/* Under valgrind, any branch on the key or the text, or address made from them, is an error. */
#include "chacha20.h"
#include <stdint.h>
#include <stdio.h>
#include <valgrind/memcheck.h>

/* With `--leak` last, it branches on a secret itself, to show that valgrind would notice. */
int main(int argc, char **argv) {
    static uint8_t key[32], nonce[12], text[1200];
    for (int i = 1; i < argc; i++) {
        if (chacha20_select(argv[i])) continue;
        puts(chacha20_variant());
        for (size_t length = 0; length < sizeof text; length++) {
            VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
            VALGRIND_MAKE_MEM_UNDEFINED(text, sizeof text);
            chacha20_xor_dispatch(text, text, length, key, nonce, 1);
        }
    }
    if (argv[argc - 1][0] == '-' && text[0]) puts("leaked");
}
