/* Label addresses that outlive a call, and differences between labels. */
#include "../case.h"

static const void *program[4];

SPECIALIZE int threaded(INDEX unsigned lanes, int x) {
    if (!program[0]) {
        program[0] = program[2] = &&twice, program[1] = &&increment, program[3] = &&halt;
        return 0;
    }
    const void *const *next = program;
    int saved[lanes];
    EACH_LANE saved[l] = x;
    goto **next++;
twice:
    EACH_LANE saved[l] *= 2;
    goto **next++;
increment:
    EACH_LANE saved[l]++;
    goto **next++;
halt:
    return saved[lanes - 1];
}
int prepare(unsigned lanes) { return threaded(lanes, 0); }

SPECIALIZE int relative(INDEX unsigned lanes, const char *code) {
    static const int offsets[] = {&&halt - &&halt, &&add - &&halt, &&shift - &&halt};
    int x = lanes > 0;
    goto *(&&halt + offsets[(int)*code++]);
add:
    x += 3;
    goto *(&&halt + offsets[(int)*code++]);
shift:
    x <<= 1;
    goto *(&&halt + offsets[(int)*code++]);
halt:
    return x;
}
