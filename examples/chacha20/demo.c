/* Prints the variant that the dispatcher chose, then times each variant named on the command line. */
#include "chacha20.h" /* llspec writes this */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { SIZE = 16384, CALLS = 20, SAMPLES = 100 };

static _Alignas(64) uint8_t text[SIZE];
static const uint8_t key[32], nonce[12];

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static void encrypt(void) { chacha20_xor_dispatch(text, text, SIZE, key, nonce, 0); }

static double best_speed(void) {
    double best = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = nanoseconds();
        for (int call = 0; call < CALLS; call++) encrypt();
        double speed = CALLS * SIZE / (nanoseconds() - start);
        if (speed > best) best = speed;
    }
    return best;
}

int main(int argc, char **argv) {
    printf("The dispatcher chose %s.\nChaCha20 on 16 KiB:\n", chacha20_variant());
    for (int i = 1; i < argc; i++) {
        if (chacha20_select(argv[i])) {
            printf("  %-4s not on this CPU\n", argv[i]);
            continue;
        }
        memset(text, 0, SIZE);
        encrypt();
        if (memcmp(text, "\x76\xb8\xe0\xad\xa0\xf1\x3d\x90", 8)) {
            fprintf(stderr, "%s does not match RFC 8439\n", argv[i]);
            return 1;
        }
        printf("  %-4s %5.2f GB/s\n", argv[i], best_speed());
    }
}
