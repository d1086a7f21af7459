/* Marked code is first entered from a signal handler, is cancelled, forks, and changes stacks. */
#include "../case.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

volatile sig_atomic_t caught;
SPECIALIZE void handler(int number) { caught = number; }

SPECIALIZE static void release(void *flag) { *(int *)flag = 1; }
SPECIALIZE void *sleeper(void *flag) {
    pthread_cleanup_push(release, flag);
    pthread_cancel(pthread_self());
    for (;;)
        pause();
    pthread_cleanup_pop(0);
}

SPECIALIZE int forked(INDEX unsigned lanes, int code) {
    int status;
    if (!vfork())
        _exit(lanes ? code : 0);
    wait(&status);
    return WEXITSTATUS(status);
}

static ucontext_t outer, inner;
static int produced;
SPECIALIZE static void producer(INDEX unsigned lanes, int start) {
    for (unsigned i = 0; i < 16; i += lanes)
        EACH_LANE produced = start + (int)(i + l), swapcontext(&inner, &outer);
}
SPECIALIZE int consumer(INDEX unsigned lanes, int start) {
    static char stack[1 << 16];
    int total = 0;
    getcontext(&inner);
    inner.uc_stack.ss_sp = stack, inner.uc_stack.ss_size = sizeof stack;
    makecontext(&inner, (void (*)(void))producer, 2, lanes, start);
    for (unsigned i = 0; i < 16; i += lanes)
        EACH_LANE swapcontext(&outer, &inner), total += produced;
    return total;
}
