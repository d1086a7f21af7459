#include "../case.h"

#include <stdbool.h>

struct big { long v[4]; };
char *ENTRY(shout, const char *);

#ifdef REFERENCE
#define NAME(name) name
#define ONLY_IN_REFERENCE(lanes) , lanes
#else
#define NAME(name) name##_dispatch
#define ONLY_IN_REFERENCE(lanes)
#endif
#define LANES ONLY_IN_REFERENCE(REFERENCE)

unsigned NAME(last)(unsigned, unsigned ONLY_IN_REFERENCE(unsigned));
int NAME(middle)(signed char ONLY_IN_REFERENCE(signed char), signed char);
struct big NAME(after_result)(long ONLY_IN_REFERENCE(unsigned long), long);
double NAME(spilled)(int, int, int, int, int, int ONLY_IN_REFERENCE(short), bool, double, short);
int NAME(unused)(int ONLY_IN_REFERENCE(int));

int main(void) {
    struct big b = NAME(after_result)(9 LANES, 2);
    printf("%u %d %ld %ld %ld %ld\n", NAME(last)(32, 3 LANES), NAME(middle)(-3 LANES, -5), b.v[0], b.v[1], b.v[2], b.v[3]);
    printf("%g %d %s\n", NAME(spilled)(1, 2, 3, 4, 5, 6 LANES, true, 0.5, -9), NAME(unused)(77 LANES), CALL(shout, " hello"));
}
