#include "../case.h"

#include <pthread.h>
#include <setjmp.h>

int ENTRY(guarded, const int *);
void ENTRY(escape, const int *, jmp_buf, volatile int *), ENTRY(leave, void *);

static void *run(void *result) {
    CALL(leave, result);
    return "returned";
}

int main(void) {
    static int in[16] = {2, [11] = -1};
    static volatile int seen;
    jmp_buf here;
    if (!setjmp(here))
        CALL(escape, in, here, &seen);
    printf("%d %d\n", seen, CALL(guarded, in));
    pthread_t thread;
    void *result;
    pthread_create(&thread, 0, run, "left");
    pthread_join(thread, &result);
    puts(result);
}
