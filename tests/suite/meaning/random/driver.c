/* Usage: driver VARIANT LANES. Runs each program beside its unspecialized twin, and prints those that differ. */
#include "prelude.h"

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { WIDE = 512, PAGE = 1 << 16 };

struct program {
    unsigned seed;
    int size, is_float, c_is_float, c_size, c_overlaps;
    u64 (*specialized)(PARAMETERS), (*twin)(PARAMETERS);
};
#include "programs.h"

int k_select(const char *);
u64 total;
u32 opposite, driver_lanes;
volatile u32 port;
static u64 notes;
void note(u64 value) { notes = notes * 1000003 + value + 1; }

struct state {
    _Alignas(64) u8 ab[3 * WIDE * 8], c[WIDE * 8], edge[80 * 8];
    u64 result, notes, total, port, error;
};

static u64 next(u64 *seed) {
    u64 z = *seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    return z ^ z >> 27;
}

/* Any values, small ones and extremes, so that conditions go both ways. */
static void fill(u8 *bytes, int count, int size, int is_float, u64 *seed) {
    static const f64 special[] = {0.0, -0.0, 1.0, -1.0, 1e30, -1e-40, __builtin_inf(), __builtin_nan("")};
    for (int i = 0; i < count; i++, bytes += size) {
        u64 r = next(seed), top = 1ull << (8 * size - 1), extremes[] = {0, -1ull, top, top - 1};
        u64 integer = r % 8 < 5 ? next(seed) : r % 8 < 7 ? r >> 61 : extremes[r >> 62];
        f64 wide = r % 16 ? (i32)(r >> 32) / 7e6 : special[r >> 61];
        f32 narrow = (f32)wide;
        memcpy(bytes, !is_float ? (void *)&integer : size == 4 ? (void *)&narrow : (void *)&wide, size);
    }
}

static u8 *guard;
static void run(u64 (*function)(PARAMETERS), const struct program *p, struct state *s, int gap, unsigned n, u64 k) {
    u8 *a = s->ab + WIDE * p->size, *edge = memcpy(guard - n * p->size, s->edge, n * p->size);
    notes = total = port = errno = 0;
    opposite = -(u32)k;
    s->result = function(a, a + gap * p->size, p->c_overlaps && k & 4 ? a + k % 11 : s->c, edge, n, k);
    s->notes = notes, s->total = total, s->port = port, s->error = math_errhandling & MATH_ERRNO ? errno : 0;
    memcpy(s->edge, edge, n * p->size);
}

/* The sign of a NaN is the one thing that may differ. */
static int same(const struct state *x, const struct state *y, int has_floats) {
    for (size_t at = 0; at < sizeof *x; at += 4) {
        u32 u, v;
        memcpy(&u, (const u8 *)x + at, 4);
        memcpy(&v, (const u8 *)y + at, 4);
        int nan = u << 1 == v << 1 && (u << 1 == 0xff800000 || u << 1 == 0xfff00000);
        if (u != v && !(has_floats && nan))
            return 0;
    }
    return 1;
}

static sigjmp_buf recover;
static void on_signal(int number) { siglongjmp(recover, number); }

static void check(const struct program *p) {
    static struct state ours, theirs;
    static const char *volatile running;
    unsigned lanes = driver_lanes;
    int w = (int)lanes, gaps[] = {WIDE, -WIDE, WIDE, 0, 1, -1, 2, -3, w - 1, 1 - w, w, -w, 2 * w - 1};
    unsigned counts[] = {0, 1, lanes - 1, lanes, lanes + 1, lanes / 2, 3, 70};
    int number = sigsetjmp(recover, 1);
    if (number) {
        printf("%u: signal %d in the %s program\n", p->seed, number, running);
        return;
    }
    alarm(120);
    u64 seed = p->seed;
    for (size_t i = 0; i < sizeof gaps / sizeof *gaps; i++) {
        fill(ours.ab, 3 * WIDE, p->size, p->is_float, &seed);
        fill(ours.edge, 80, p->size, p->is_float, &seed);
        fill(ours.c, WIDE, p->c_size, p->c_is_float, &seed);
        theirs = ours;
        unsigned n = counts[next(&seed) % 8];
        u64 k = next(&seed);
        running = "unspecialized";
        run(p->twin, p, &theirs, gaps[i], n, k);
        running = "specialized";
        run(p->specialized, p, &ours, gaps[i], n, k);
        if (!same(&ours, &theirs, p->is_float || p->c_is_float)) {
            printf("%u: differs with b = a + %d, n = %u, k = %#llx\n", p->seed, gaps[i], n, k);
            return;
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3 || k_select(argv[1]))
        return 2;
    driver_lanes = (unsigned)atoi(argv[2]);
    guard = (u8 *)mmap(0, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
    mprotect(guard, PAGE, PROT_NONE);
    int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        signal(signals[i], on_signal);
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        check(&programs[i]);
    return 0;
}
