/* ChaCha (RFC 8439) for any lane count, in plain C.
 *
 * Long texts give each lane a block of its own. A text too short to fill the lanes
 * that way gives each block four lanes, one for each column of its 4x4 state. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as bytes");

enum { BLOCK = 64, COUNTER = 12, FEW_BLOCKS = 4 };

LLSPEC_INLINE static void set_up(uint32_t state[16], const uint8_t *key, const uint8_t *nonce,
                                 uint32_t counter) {
    __builtin_memcpy(state, "expand 32-byte k", 16);
    __builtin_memcpy(state + 4, key, 32);
    state[COUNTER] = counter;
    __builtin_memcpy(state + 13, nonce, 12);
}

LLSPEC_INLINE static void line(LLSPEC_INDEX unsigned lanes, uint32_t x[][lanes], int a, int b, int d,
                               int bits) {
    for (unsigned i = 0; i < lanes; i++) {
        x[a][i] += x[b][i];
        uint32_t mixed = x[d][i] ^ x[a][i];
        x[d][i] = mixed << bits | mixed >> (32 - bits);
    }
}

LLSPEC_INLINE static void quarter_round(LLSPEC_INDEX unsigned lanes, uint32_t x[][lanes], int a, int b, int c,
                                        int d) {
    line(lanes, x, a, b, d, 16);
    line(lanes, x, c, d, b, 12);
    line(lanes, x, a, b, d, 8);
    line(lanes, x, c, d, b, 7);
}

LLSPEC_SPECIALIZE static void double_round(LLSPEC_INDEX unsigned lanes, uint32_t x[16][lanes]) {
    quarter_round(lanes, x, 0, 4, 8, 12);
    quarter_round(lanes, x, 1, 5, 9, 13);
    quarter_round(lanes, x, 2, 6, 10, 14);
    quarter_round(lanes, x, 3, 7, 11, 15);
    quarter_round(lanes, x, 0, 5, 10, 15);
    quarter_round(lanes, x, 1, 6, 11, 12);
    quarter_round(lanes, x, 2, 7, 8, 13);
    quarter_round(lanes, x, 3, 4, 9, 14);
}

LLSPEC_INLINE static void rounds(LLSPEC_INDEX unsigned lanes, uint32_t x[16][lanes], unsigned count) {
    for (unsigned pair = 0; pair < count / 2; pair++) double_round(lanes, x);
}

/* Makes `lanes` blocks of key stream, one in each lane. */
LLSPEC_SPECIALIZE static void core(LLSPEC_INDEX unsigned lanes, unsigned round_count,
                                   uint32_t stream[lanes][16], const uint8_t *key, const uint8_t *nonce,
                                   uint32_t counter) {
    uint32_t state[16], x[16][lanes];
    set_up(state, key, nonce, counter);
    for (int word = 0; word < 16; word++)
        for (unsigned i = 0; i < lanes; i++) x[word][i] = state[word] + (word == COUNTER ? i : 0);
    rounds(lanes, x, round_count);
    for (int word = 0; word < 16; word++)
        for (unsigned i = 0; i < lanes; i++)
            stream[i][word] = x[word][i] + state[word] + (word == COUNTER ? i : 0);
}

/* Turns each block's four lanes of a row to the left. */
LLSPEC_INLINE static void turn(LLSPEC_INDEX unsigned lanes, uint32_t row[lanes], unsigned by) {
    uint32_t turned[lanes];
    for (unsigned i = 0; i < lanes; i++) turned[i] = row[i / 4 * 4 + (i + by) % 4];
    for (unsigned i = 0; i < lanes; i++) row[i] = turned[i];
}

/* Makes `lanes / 4` blocks of key stream, each in four lanes. */
LLSPEC_INLINE static void short_core(LLSPEC_INDEX unsigned lanes, unsigned round_count, uint32_t stream[][16],
                                     const uint8_t *key, const uint8_t *nonce, uint32_t counter) {
    uint32_t state[16], start[4][lanes], x[4][lanes];
    set_up(state, key, nonce, counter);
    for (unsigned row = 0; row < 4; row++)
        for (unsigned i = 0; i < lanes; i++) {
            unsigned word = 4 * row + i % 4;
            x[row][i] = start[row][i] = state[word] + (word == COUNTER ? i / 4 : 0);
        }
    /* Turning three rows makes columns of the diagonals. Row 1 is ready last, so it stays. */
    for (unsigned pair = 0; pair < round_count / 2; pair++) {
        quarter_round(lanes, x, 0, 1, 2, 3);
        turn(lanes, x[0], 3), turn(lanes, x[2], 1), turn(lanes, x[3], 2);
        quarter_round(lanes, x, 0, 1, 2, 3);
        turn(lanes, x[0], 1), turn(lanes, x[2], 3), turn(lanes, x[3], 2);
    }
    for (unsigned row = 0; row < 4; row++)
        for (unsigned i = 0; i < lanes; i++) stream[i / 4][4 * row + i % 4] = x[row][i] + start[row][i];
}

/* Applies the key stream `lanes` bytes at a time, from `at` on, and returns where it stopped. */
LLSPEC_INLINE static size_t apply_by(LLSPEC_INDEX unsigned lanes, uint8_t *out, const uint8_t *in,
                                     const uint8_t *stream, size_t at, size_t length) {
    for (; length - at >= lanes; at += lanes) {
        uint8_t text[lanes];
        for (unsigned i = 0; i < lanes; i++) text[i] = in[at + i] ^ stream[at + i];
        for (unsigned i = 0; i < lanes; i++) out[at + i] = text[i];
    }
    return at;
}

LLSPEC_INLINE static void apply(uint8_t *out, const uint8_t *in, const void *stream, size_t length) {
    size_t at = apply_by(BLOCK, out, in, stream, 0, length);
    at = apply_by(8, out, in, stream, at, length);
    apply_by(1, out, in, stream, at, length);
}

/* Encrypts a text of at most `blocks` blocks. */
LLSPEC_SPECIALIZE static void encrypt_short(LLSPEC_INDEX unsigned blocks, unsigned round_count, uint8_t *out,
                                            const uint8_t *in, size_t length, const uint8_t *key,
                                            const uint8_t *nonce, uint32_t counter) {
    if (blocks > 1 && length <= blocks / 2 * BLOCK) {
        encrypt_short(blocks / 2, round_count, out, in, length, key, nonce, counter);
        return;
    }
    uint32_t stream[blocks][16];
    /* A lone block is one long chain of steps, and each is quickest in a scalar register. */
    if (blocks > 1) short_core(4 * blocks, round_count, stream, key, nonce, counter);
    else core(1, round_count, stream, key, nonce, counter);
    apply(out, in, stream, length);
}

/* Encrypts a text of at most `lanes` blocks, one in each lane. */
LLSPEC_INLINE static void encrypt_blocks(LLSPEC_INDEX unsigned lanes, unsigned round_count, uint8_t *out,
                                         const uint8_t *in, size_t length, const uint8_t *key,
                                         const uint8_t *nonce, uint32_t counter) {
    uint32_t stream[lanes][16];
    core(lanes, round_count, stream, key, nonce, counter);
    apply(out, in, stream, length);
}

LLSPEC_INLINE static void encrypt_text(LLSPEC_INDEX unsigned lanes, unsigned round_count, uint8_t *out,
                                       const uint8_t *in, size_t length, const uint8_t *key,
                                       const uint8_t *nonce, uint32_t counter) {
    for (size_t size = lanes * BLOCK; length >= size; length -= size) {
        encrypt_blocks(lanes, round_count, out, in, size, key, nonce, counter);
        out += size, in += size, counter += lanes;
    }
    /* What is left may fit in half of the lanes. */
    if (length > lanes / 2 * BLOCK) encrypt_blocks(lanes, round_count, out, in, length, key, nonce, counter);
    else if (lanes / 2 > FEW_BLOCKS)
        encrypt_text(lanes / 2, round_count, out, in, length, key, nonce, counter);
    else if (lanes > 1 && length > 0)
        encrypt_short(lanes / 2, round_count, out, in, length, key, nonce, counter);
}

/* ChaCha8, ChaCha12 or ChaCha20. `out` is `in` or does not overlap it. The counter wraps at 2^32. */
LLSPEC_SPECIALIZE void chacha_xor(LLSPEC_INDEX unsigned lanes,
                                  LLSPEC_INDEX_NAMED(rounds) unsigned round_count, uint8_t *out,
                                  const uint8_t *in, size_t length, const uint8_t key[32],
                                  const uint8_t nonce[12], uint32_t counter) {
    encrypt_text(lanes, round_count, out, in, length, key, nonce, counter);
}

LLSPEC_SPECIALIZE void chacha20_xor(LLSPEC_INDEX unsigned lanes, uint8_t *out, const uint8_t *in,
                                    size_t length, const uint8_t key[32], const uint8_t nonce[12],
                                    uint32_t counter) {
    encrypt_text(lanes, 20, out, in, length, key, nonce, counter);
}
