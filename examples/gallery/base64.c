/* Base64 encoding (RFC 4648): 8-bit lanes, interleaved loads and stores, and a table. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Each lane turns three bytes into four characters. */
LLSPEC_INLINE static void encode(LLSPEC_INDEX unsigned lanes, char *restrict out,
                                 const uint8_t *restrict in) {
    for (unsigned i = 0; i < lanes; i++) {
        uint8_t a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
        out[4 * i] = ALPHABET[a >> 2];
        out[4 * i + 1] = ALPHABET[(a & 3) << 4 | b >> 4];
        out[4 * i + 2] = ALPHABET[(b & 15) << 2 | c >> 6];
        out[4 * i + 3] = ALPHABET[c & 63];
    }
}

/* Writes four characters for every three bytes, with padding. */
LLSPEC_SPECIALIZE void base64_encode(LLSPEC_INDEX unsigned lanes, char *out, const uint8_t *in,
                                     size_t length) {
    for (; length >= 12 * lanes; length -= 12 * lanes, in += 12 * lanes, out += 16 * lanes)
        encode(4 * lanes, out, in);
    for (; length >= 3; length -= 3, in += 3, out += 4) encode(1, out, in);
    if (length > 0) {
        uint8_t last[3] = {in[0], length > 1 ? in[1] : 0, 0};
        encode(1, out, last);
        out[3] = out[length + 1] = '=';
    }
}
