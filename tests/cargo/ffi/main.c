#include <stdint.h>
#include <stdio.h>

uint32_t bits(uint64_t word), padded(uint32_t length, uint32_t lanes), padded_dispatch(uint32_t length);

int main(void) { printf("%u %u %u\n", bits(0xff), padded(10, 3), padded_dispatch(10)); }
