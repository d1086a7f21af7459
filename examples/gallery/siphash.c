/* SipHash-2-4 of many messages at once. Structs are passed by value. */
#include <llspec.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_LANES = 32 };

typedef struct {
    uint64_t lane[MAX_LANES];
} Words;

typedef struct {
    Words a, b, c, d;
} State;

LLSPEC_INLINE static Words splat(LLSPEC_INDEX unsigned lanes, uint64_t value) {
    Words x;
    for (unsigned i = 0; i < lanes; i++) x.lane[i] = value;
    return x;
}

LLSPEC_INLINE static Words add(LLSPEC_INDEX unsigned lanes, Words x, Words y) {
    for (unsigned i = 0; i < lanes; i++) x.lane[i] += y.lane[i];
    return x;
}

LLSPEC_INLINE static Words flip(LLSPEC_INDEX unsigned lanes, Words x, Words y) {
    for (unsigned i = 0; i < lanes; i++) x.lane[i] ^= y.lane[i];
    return x;
}

LLSPEC_INLINE static Words rotate(LLSPEC_INDEX unsigned lanes, Words x, int bits) {
    for (unsigned i = 0; i < lanes; i++) x.lane[i] = x.lane[i] << bits | x.lane[i] >> (64 - bits);
    return x;
}

/* Reads up to eight bytes from each message. */
LLSPEC_INLINE static Words read_words(LLSPEC_INDEX unsigned lanes, const uint8_t *from, size_t stride,
                                      size_t size) {
    Words x = splat(lanes, 0);
    for (unsigned i = 0; i < lanes; i++) __builtin_memcpy(&x.lane[i], from + i * stride, size);
    return x;
}

LLSPEC_INLINE static State sip_round(LLSPEC_INDEX unsigned lanes, State s) {
    s.a = add(lanes, s.a, s.b), s.b = flip(lanes, rotate(lanes, s.b, 13), s.a), s.a = rotate(lanes, s.a, 32);
    s.c = add(lanes, s.c, s.d), s.d = flip(lanes, rotate(lanes, s.d, 16), s.c);
    s.a = add(lanes, s.a, s.d), s.d = flip(lanes, rotate(lanes, s.d, 21), s.a);
    s.c = add(lanes, s.c, s.b), s.b = flip(lanes, rotate(lanes, s.b, 17), s.c), s.c = rotate(lanes, s.c, 32);
    return s;
}

LLSPEC_INLINE static State absorb(LLSPEC_INDEX unsigned lanes, State s, Words words) {
    s.d = flip(lanes, s.d, words);
    s = sip_round(lanes, sip_round(lanes, s));
    s.a = flip(lanes, s.a, words);
    return s;
}

LLSPEC_SPECIALIZE static void hash(LLSPEC_INDEX unsigned lanes, uint64_t *hashes, const uint8_t *messages,
                                   size_t length, const uint64_t key[2]) {
    State s = {splat(lanes, key[0] ^ 0x736f6d6570736575), splat(lanes, key[1] ^ 0x646f72616e646f6d),
               splat(lanes, key[0] ^ 0x6c7967656e657261), splat(lanes, key[1] ^ 0x7465646279746573)};
    size_t at = 0;
    for (; length - at >= 8; at += 8) s = absorb(lanes, s, read_words(lanes, messages + at, length, 8));
    Words last = read_words(lanes, messages + at, length, length - at);
    s = absorb(lanes, s, flip(lanes, last, splat(lanes, (uint64_t)length << 56)));
    s.c = flip(lanes, s.c, splat(lanes, 0xff));
    for (int round = 0; round < 4; round++) s = sip_round(lanes, s);
    Words result = flip(lanes, flip(lanes, s.a, s.b), flip(lanes, s.c, s.d));
    for (unsigned i = 0; i < lanes; i++) hashes[i] = result.lane[i];
}

/* Hashes `count` adjacent messages, each of `length` bytes. */
LLSPEC_SPECIALIZE void siphash_many(LLSPEC_INDEX unsigned lanes, uint64_t *hashes, const uint8_t *messages,
                                    size_t length, size_t count, const uint64_t key[2]) {
    size_t at = 0;
    for (; count - at >= lanes; at += lanes) hash(lanes, hashes + at, messages + length * at, length, key);
    for (; at < count; at++) hash(1, hashes + at, messages + length * at, length, key);
}
