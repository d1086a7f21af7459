#include "../case.h"

#include <pthread.h>
#include <signal.h>

extern volatile sig_atomic_t caught;
void handler(int), *sleeper(void *);
int ENTRY(forked, int), ENTRY(consumer, int);

int main(void) {
    signal(SIGALRM, handler);
    raise(SIGALRM);
    int released = 0;
    pthread_t thread;
    pthread_create(&thread, 0, sleeper, &released);
    pthread_join(thread, 0);
    printf("%d %d %d %d\n", caught == SIGALRM, released, CALL(forked, 7), CALL(consumer, 100));
}
