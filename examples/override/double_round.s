# ChaCha's double round for eight lanes, written by hand for AVX2 and the System V convention.
#
#   void double_round_by_hand(uint32_t x[16][8]);
#
# This is the signature of `double_round` in ../chacha20/chacha20.c, without its index.

        .intel_syntax noprefix

# Two quarter rounds at once, which hides the latency of each step.
.macro  pair op, a, b, c, d
        \op     ymm\a, ymm\a, ymm\b
        \op     ymm\c, ymm\c, ymm\d
.endm

.macro  rotate register, bits
        vpslld  ymm8, ymm\register, \bits
        vpsrld  ymm\register, ymm\register, 32 - \bits
        vpor    ymm\register, ymm\register, ymm8
.endm

# Half of a quarter round. A rotation by whole bytes is one shuffle.
.macro  half shuffle, bits
        pair    vpaddd, 0, 1, 4, 5
        pair    vpxor, 3, 0, 7, 4
        pair    vpshufb, 3, \shuffle, 7, \shuffle
        pair    vpaddd, 2, 3, 6, 7
        pair    vpxor, 1, 2, 5, 6
        rotate  1, \bits
        rotate  5, \bits
.endm

.macro  load register, word, rest:vararg
        vmovdqu ymm\register, [rdi + 32 * \word]
.ifnb \rest
        load    \rest
.endif
.endm

.macro  store register, word, rest:vararg
        vmovdqu [rdi + 32 * \word], ymm\register
.ifnb \rest
        store   \rest
.endif
.endm

.macro  quarter_rounds a, b, c, d, e, f, g, h
        load    0, \a, 1, \b, 2, \c, 3, \d, 4, \e, 5, \f, 6, \g, 7, \h
        half    14, 12
        half    15, 7
        store   0, \a, 1, \b, 2, \c, 3, \d, 4, \e, 5, \f, 6, \g, 7, \h
.endm

        .text
        .globl  double_round_by_hand
        .type   double_round_by_hand, @function
double_round_by_hand:
        .cfi_startproc
        vbroadcasti128 ymm14, xmmword ptr [rip + .Lby16]
        vbroadcasti128 ymm15, xmmword ptr [rip + .Lby8]
        quarter_rounds 0, 4, 8, 12, 1, 5, 9, 13
        quarter_rounds 2, 6, 10, 14, 3, 7, 11, 15
        quarter_rounds 0, 5, 10, 15, 1, 6, 11, 12
        quarter_rounds 2, 7, 8, 13, 3, 4, 9, 14
        vzeroupper
        ret
        .cfi_endproc
        .size   double_round_by_hand, . - double_round_by_hand

        .section .rodata
.Lby16: .byte   2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13
.Lby8:  .byte   3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14

        .section .note.GNU-stack, "", @progbits
