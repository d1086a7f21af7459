/* Prints the variant, its lane count, and a digest that is the same everywhere. */
struct totals { unsigned long long sum, bits, calls; };
struct totals measure(const unsigned char *, unsigned, int, int, int, int, int, int, signed char, short);
void scramble_dispatch(unsigned char *, const unsigned *, unsigned);
unsigned lane_count_dispatch(void);
const char *kernel_variant(void);
int kernel_select(const char *);

static unsigned long long digest(void) {
    static unsigned in[256];
    static unsigned char out[256];
    for (unsigned i = 0; i < 256; i++)
        in[i] = i * i;
    scramble_dispatch(out, in, 256);
    struct totals totals = measure(out, 256, 1, 2, 3, 4, 5, 6, -7, -8);
    return totals.sum * 10000 + totals.bits * 10 + totals.calls;
}

#if __STDC_HOSTED__
int printf(const char *, ...);

#ifdef EARLY
static void early(void) { lane_count_dispatch(); }
__attribute__((section(".preinit_array"), used)) static void (*const run_early)(void) = early;
#endif

int main(int count, char **words) {
    unsigned long long result = digest();
    for (int i = 1; i < count; i++)
        printf("%s ", kernel_select(words[i]) ? "refused" : "selected");
    printf("%s %u %llu\n", kernel_variant(), lane_count_dispatch(), result);
    return 0;
}
#else
/* Ends with the first letter of the variant plus its lane count, or with 1 if the digest is wrong. */
#ifdef __x86_64__
__attribute__((force_align_arg_pointer))
#endif
void _start(void) {
    long status = digest() == DIGEST ? kernel_variant()[0] + lane_count_dispatch() : 1;
#ifdef __x86_64__
    __asm__ volatile("syscall" : : "a"(60), "D"(status));
#else
    __asm__ volatile("mov x0, %0; mov x8, 93; svc 0" : : "r"(status));
#endif
}
#endif
