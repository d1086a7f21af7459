/* Checks the gallery against OpenSSL and plain loops, and writes BLAKE3's results for the test to check. */
#include "gallery.h"
#include <openssl/evp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                     \
    if (!(condition)) fprintf(stderr, "%s is wrong at size %zu\n", __func__, size), exit(1)

enum { LARGEST = 600, MESSAGES = 35 };

static uint8_t noise[MESSAGES * 1024 + LARGEST];

static void check_hash(size_t size, typeof(sha256_many_dispatch) hash_many, const EVP_MD *reference) {
    uint8_t digests[MESSAGES * 32], expected[32];
    size_t count = size % MESSAGES + 1;
    hash_many(digests, noise + 1, size, count);
    for (size_t i = 0; i < count; i++) {
        CHECK(EVP_Digest(noise + 1 + i * size, size, expected, NULL, reference, NULL));
        CHECK(!memcmp(digests + 32 * i, expected, 32));
    }
}

static void check_siphash(size_t size) {
    uint64_t hashes[MESSAGES], expected, key[2] = {size * 0x9e3779b97f4a7c15, ~size};
    size_t count = size % MESSAGES + 1, hash_size = sizeof expected;
    OSSL_PARAM settings[] = {OSSL_PARAM_size_t("size", &hash_size), OSSL_PARAM_END};
    siphash_many_dispatch(hashes, noise + 1, size, count, key);
    for (size_t i = 0; i < count; i++) {
        CHECK(EVP_Q_mac(NULL, "SIPHASH", NULL, NULL, settings, key, sizeof key, noise + 1 + i * size, size,
                        (uint8_t *)&expected, sizeof expected, NULL));
        CHECK(hashes[i] == expected);
    }
}

static void check_tag(const uint8_t *message, size_t size, const uint8_t *key) {
    uint8_t tag[16], expected[16];
    poly1305_dispatch(tag, message, size, key);
    CHECK(EVP_Q_mac(NULL, "POLY1305", NULL, NULL, NULL, key, 32, message, size, expected, 16, NULL));
    CHECK(!memcmp(tag, expected, 16));
}

static void check_poly1305(size_t size) {
    /* All ones gives the largest carries, and r = 1 gives sums close to the modulus. */
    uint8_t ones[2 * LARGEST], one[32] = {1};
    memset(ones, 0xff, sizeof ones);
    check_tag(noise + 3, 3 * size, noise + size);
    check_tag(ones, 2 * size, ones);
    ones[0] = (uint8_t)size;
    check_tag(ones, 32, one);
}

static void check_base64(size_t size) {
    char text[2 * LARGEST] = {0};
    uint8_t expected[2 * LARGEST] = {0};
    base64_encode_dispatch(text, noise + size, size);
    EVP_EncodeBlock(expected, noise + size, (int)size);
    CHECK(!memcmp(text, expected, sizeof text));
}

static void check_find(size_t size) {
    for (int byte = 0; byte < 256; byte++) {
        const uint8_t *text = noise + size, *found = memchr(text, byte, size);
        CHECK(find_byte_dispatch(text, size, (uint8_t)byte) == (found ? (size_t)(found - text) : size));
    }
}

static void check_dot(size_t size) {
    /* Small whole numbers add exactly in any order. */
    float floats[LARGEST + 1] = {0}, float_sum = 0;
    int16_t shorts[LARGEST + 1];
    uint32_t short_sum = 0;
    memcpy(shorts, noise + size, sizeof shorts);
    shorts[0] = shorts[1] = shorts[2] = INT16_MIN;
    for (size_t i = 0; i <= size; i++) floats[i] = (int8_t)noise[i];
    for (size_t i = 0; i < size; i++)
        float_sum += floats[i] * floats[i + 1], short_sum += shorts[i] * shorts[i + 1];
    CHECK(dot_f32_dispatch(floats, floats + 1, size) == float_sum);
    CHECK(dot_i16_dispatch(shorts, shorts + 1, size) == short_sum);
}

static void check_blend(size_t size) {
    uint8_t result[4 * LARGEST], *top = noise + size, *bottom = noise + 5000;
    memcpy(result, bottom, sizeof result);
    blend_dispatch((void *)result, (void *)top, size);
    for (size_t i = 0; i < sizeof result; i++) {
        double exact = i < 4 * size ? top[i] + bottom[i] * (1 - top[i | 3] / 255.0) : bottom[i];
        CHECK(result[i] == (exact > 255 ? 255 : (int)(exact + 0.5)));
    }
}

static void check_mandelbrot(size_t size) {
    float real[LARGEST] = {0}, imaginary[LARGEST] = {0};
    uint32_t counts[LARGEST], limit = size % 50;
    for (size_t i = 0; i < size; i++) real[i] = 3.0f * i / size - 2, imaginary[i] = noise[i] / 200.0f;
    mandelbrot_dispatch(counts, real, imaginary, size, limit);
    for (size_t i = 0; i < size; i++) {
        uint32_t count = 0;
        for (float x = 0, y = 0, next; count < limit && x * x + y * y <= 4; x = next, count++)
            next = x * x - y * y + real[i], y = 2 * (x * y) + imaginary[i];
        CHECK(counts[i] == count);
    }
}

/* Takes a variant, and its input from stdin. Exits with 77 if the CPU lacks the variant. */
int main(int argc, char **argv) {
    if (argc != 2 || fread(noise, sizeof noise, 1, stdin) != 1) return 2;
    if (gallery_select(argv[1])) return 77;
    for (size_t size = 0; size < LARGEST; size++) {
        check_hash(size, sha256_many_dispatch, EVP_sha256());
        check_hash(size, sha3_many_dispatch, EVP_sha3_256());
        check_siphash(size), check_poly1305(size), check_base64(size), check_find(size);
        check_dot(size), check_blend(size), check_mandelbrot(size);
    }
    uint8_t values[MESSAGES * 32];
    blake3_chunks_dispatch(values, noise, MESSAGES, UINT32_MAX - 2);
    return fwrite(values, sizeof values, 1, stdout) != 1;
}
