#include "../case.h"

int ENTRY(survey, int), placed(int);
extern int in_assembly, *address_of_static, (*address_of_function)(int);
extern const char __start_own_text[], __stop_own_text[];

int main(void) {
    const char *volatile code = (const char *)placed;
    int first = CALL(survey, 0), second = CALL(survey, 0);
    printf("%d %d %d %d %d\n", first, second, in_assembly, *address_of_static, address_of_function(5));
    printf("%d %d %d\n", placed(1), code >= __start_own_text && code < __stop_own_text, (int)((long)code % 256));
}
