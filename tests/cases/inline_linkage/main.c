#include "../case.h"

int ENTRY(all, int), exported(unsigned, int), hidden(int);
unsigned long strlen(const char *);
int elsewhere(unsigned lanes, int x) { return lanes ? x + 1 : 0; }
int also_elsewhere(int x) { return x + 2; }

int main(void) {
    const char *volatile text = "seven!!";
    printf("%d %d %d %lu\n", CALL(all, 1), exported(5, 9), hidden(4), strlen(text));
}
