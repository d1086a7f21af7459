/* Checks one variant against RFC 8439 and OpenSSL, and writes ChaCha8 and ChaCha12 for the test to check. */
#include "chacha20.h"
#include <openssl/evp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                     \
    if (!(condition)) fprintf(stderr, "%s fails at length %zu\n", #condition, length), exit(1)

enum { LONGEST = 4200, ROOM = LONGEST + 200 };

static uint8_t counting[64], zeros[ROOM];

static void check_vector(const uint8_t *key, const char *nonce, uint32_t counter, const void *text,
                         const char *hex) {
    uint8_t out[ROOM];
    size_t length = strlen(hex) / 2;
    chacha20_xor_dispatch(out, text, length, key, (const uint8_t *)nonce, counter);
    for (size_t i = 0; i < length; i++) {
        unsigned byte;
        CHECK(sscanf(hex + 2 * i, "%2x", &byte) == 1 && out[i] == byte);
    }
}

/* Sections 2.3.2 and 2.4.2, then the first two vectors of A.1 as one stream. */
static void check_rfc(void) {
    check_vector(counting, "\0\0\0\x09\0\0\0\x4a\0\0\0\0", 1, zeros,
                 "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e"
                 "d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e");
    check_vector(
        counting, "\0\0\0\0\0\0\0\x4a\0\0\0\0", 1,
        "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
        "sunscreen would be it.",
        "6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0b"
        "f91b65c5524733ab8f593dabcd62b3571639d624e65152ab8f530c359f0861d8"
        "07ca0dbf500d6a6156a38e088a22b65e52bc514d16ccf806818ce91ab7793736"
        "5af90bbf74a35be6b40b8eedf2785e42874d");
    check_vector(zeros, (const char *)zeros, 0, zeros,
                 "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"
                 "da41597c5157488d7724e03fb8d84a376a43b8f41518a11cc387b669b2ee6586"
                 "9f07e7be5551387a98ba977c732d080dcb0f29a048e3656912c6533e32ee7aed"
                 "29b721769ce64e43d57133b074d839d531ed1f28510afb45ace10a1f4b794d6f");
}

/* OpenSSL carries the counter into the nonce, so it starts again where the counter wraps. */
static void openssl(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key, const uint8_t *nonce,
                    uint32_t counter) {
    uint64_t before_wrap = 64 * ((1ull << 32) - counter);
    int size = length < before_wrap ? length : before_wrap;
    uint8_t start[16];
    memcpy(start, &counter, 4), memcpy(start + 4, nonce, 12);
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    CHECK(EVP_EncryptInit(cipher, EVP_chacha20(), key, start) &&
          EVP_EncryptUpdate(cipher, out, &size, in, size));
    EVP_CIPHER_CTX_free(cipher);
    if (length > before_wrap) openssl(out + size, in + size, length - size, key, nonce, 0);
}

/* Whole buffers are compared, to catch a write outside the text. */
static void check_length(const uint8_t *noise, size_t length, uint32_t counter) {
    uint8_t expected[ROOM], apart[ROOM], in_place[ROOM];
    const uint8_t *key = noise + length, *nonce = key + 33, *text = noise + length % 67;
    size_t at = length % 61;
    memcpy(expected, noise, ROOM), memcpy(apart, noise, ROOM), memcpy(in_place, noise, ROOM);
    memcpy(in_place + at, text, length);
    openssl(expected + at, text, length, key, nonce, counter);
    chacha20_xor_dispatch(apart + at, text, length, key, nonce, counter);
    chacha_xor_dispatch(20, in_place + at, in_place + at, length, key, nonce, counter);
    CHECK(!memcmp(apart, expected, ROOM));
    CHECK(!memcmp(in_place, expected, ROOM));
}

/* Exits with 77 if the CPU lacks the variant. */
int main(int argc, char **argv) {
    if (argc != 2) return 2;
    if (chacha20_select(argv[1])) return 77;
    uint8_t noise[ROOM], stream[LONGEST];
    for (size_t i = 0; i < sizeof counting; i++) counting[i] = i;
    openssl(noise, zeros, ROOM, zeros, zeros, 0);
    check_rfc();
    for (size_t length = 0; length <= LONGEST; length++) {
        check_length(noise, length, length * 1000003);
        check_length(noise, length, UINT32_MAX - length % 37);
    }
    for (unsigned rounds = 8; rounds <= 12; rounds += 4) {
        chacha_xor_dispatch(rounds, stream, zeros, LONGEST, counting, counting + 32, 0);
        if (fwrite(stream, LONGEST, 1, stdout) != 1) return 2;
    }
}
