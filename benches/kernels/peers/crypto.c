/* OpenSSL and libsodium, behind the signatures of the kernels. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sodium.h>
#include <string.h>

static EVP_CIPHER_CTX *cipher;
static EVP_MAC_CTX *mac;
static EVP_MD_CTX *sha3;

__attribute__((constructor)) static void start(void) {
    cipher = EVP_CIPHER_CTX_new();
    mac = EVP_MAC_CTX_new(EVP_MAC_fetch(NULL, "POLY1305", NULL));
    sha3 = EVP_MD_CTX_new();
    if (!cipher || !mac || !EVP_DigestInit_ex2(sha3, EVP_sha3_256(), NULL) || sodium_init() < 0) abort();
}

/* Only counter 0 sets the key. Timed calls continue the stream, as `openssl speed` does, which favours
 * OpenSSL. */
void openssl_chacha20_xor(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key,
                          const uint8_t *nonce, uint32_t counter) {
    if (counter == 0) {
        uint8_t start[16] = {0};
        memcpy(start + 4, nonce, 12);
        EVP_EncryptInit_ex(cipher, EVP_chacha20(), NULL, key, start);
    }
    int written;
    EVP_EncryptUpdate(cipher, out, &written, in, (int)length);
}

void libsodium_chacha20_xor(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key,
                            const uint8_t *nonce, uint32_t counter) {
    crypto_stream_chacha20_ietf_xor_ic(out, in, length, nonce, counter, key);
}

/* The low-level functions, which cost less for each message than EVP. */
void openssl_sha256_many(uint8_t *digests, const uint8_t *messages, size_t length, size_t count) {
    for (size_t i = 0; i < count; i++) {
        SHA256_CTX context;
        SHA256_Init(&context);
        SHA256_Update(&context, messages + i * length, length);
        SHA256_Final(digests + 32 * i, &context);
    }
}

void openssl_sha3_many(uint8_t *digests, const uint8_t *messages, size_t length, size_t count) {
    for (size_t i = 0; i < count; i++) {
        EVP_DigestInit_ex2(sha3, NULL, NULL);
        EVP_DigestUpdate(sha3, messages + i * length, length);
        EVP_DigestFinal_ex(sha3, digests + 32 * i, NULL);
    }
}

void libsodium_siphash_many(uint8_t *hashes, const uint8_t *messages, size_t length, size_t count,
                            const uint8_t *key) {
    for (size_t i = 0; i < count; i++)
        crypto_shorthash_siphash24(hashes + 8 * i, messages + i * length, length, key);
}

void openssl_poly1305(uint8_t *tag, const uint8_t *message, size_t length, const uint8_t *key) {
    size_t written;
    EVP_MAC_init(mac, key, 32, NULL);
    EVP_MAC_update(mac, message, length);
    EVP_MAC_final(mac, tag, &written, 16);
}

void libsodium_poly1305(uint8_t *tag, const uint8_t *message, size_t length, const uint8_t *key) {
    crypto_onetimeauth_poly1305(tag, message, length, key);
}

void openssl_base64_encode(uint8_t *out, const uint8_t *in, size_t length) {
    /* OpenSSL ends the text with a zero, and the others don't. */
    uint8_t after = out[(length + 2) / 3 * 4];
    out[EVP_EncodeBlock(out, in, (int)length)] = after;
}
