#include "distance.h"
#include <stdio.h>

int main(void) {
  uint64_t a[256], b[256] = {0};
  for (int i = 0; i < 256; i++)
    a[i] = i;
  printf("%d bits differ\n", (int)distance(a, b, 256));
  return 0;
}
