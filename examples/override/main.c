/* Checks the variant in use against RFC 8439, section 2.4.2. */
#include "out/chacha20.h"
#include <stdio.h>
#include <string.h>

static const char plain[] = "Ladies and Gentlemen of the class of '99: If I could offer you only one tip "
                            "for the future, sunscreen would be it.";
static const char expected[] = "6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0bf91b65c5524733ab"
                               "8f593dabcd62b3571639d624e65152ab8f530c359f0861d807ca0dbf500d6a6156a38e088a22b65e"
                               "52bc514d16ccf806818ce91ab77937365af90bbf74a35be6b40b8eedf2785e42874d";

int main(void) {
    uint8_t key[32], nonce[12] = {[7] = 0x4a};
    for (int i = 0; i < 32; i++) key[i] = (uint8_t)i;

    /* Only a long text fills the lanes, so the RFC's stands at each place in one. */
    for (uint32_t block = 0; block < 15; block++) {
        uint8_t text[16 * 64] = {0}, *place = text + 64 * block;
        char actual[sizeof expected];
        memcpy(place, plain, strlen(plain));
        chacha20_xor_dispatch(text, text, sizeof text, key, nonce, 1 - block);
        for (size_t i = 0; i < strlen(plain); i++) snprintf(actual + 2 * i, 3, "%02x", place[i]);
        if (strcmp(actual, expected) != 0) {
            printf("%s is wrong\n", chacha20_variant());
            return 1;
        }
    }
    printf("%s matches RFC 8439\n", chacha20_variant());
}
