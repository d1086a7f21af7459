/* Compresses a file at level 3, and restores it. */
#include "report.h"
#include <string.h>
#include <zstd.h>

static char text[1 << 24], packed[1 << 24], restored[1 << 24];

int main(void) {
  size_t size = fread(text, 1, sizeof text, stdin);
  for (int round = 0; round < ROUNDS; round++) {
    start();
    size_t length = ZSTD_compress(packed, sizeof packed, text, size, 3);
    stop(0);
    start();
    if (ZSTD_isError(length) || ZSTD_decompress(restored, sizeof restored, packed, length) != size)
      return 1;
    stop(1);
    if (memcmp(text, restored, size))
      return 1;
    absorb(packed, length);
  }
  report("compress", "decompress");
  return 0;
}
