/* Questions about the variant that code is compiled into. llspec replaces each call with a constant.
 * Without llspec, and in code that no variant holds, each has a plain answer that suits any CPU. */
#ifndef LLSPEC_QUERY_H
#define LLSPEC_QUERY_H

/* On the fallback for a plugin's step. It keeps the name in C++, and the calls through -O2. */
#if defined(__clang__)
#define LLSPEC_STEP_ __attribute__((weak, noinline))
#else
#define LLSPEC_STEP_
#endif
#ifdef __cplusplus
#define LLSPEC_STEP extern "C" LLSPEC_STEP_
#else
#define LLSPEC_STEP LLSPEC_STEP_
#endif

#if defined(__clang__)
/* A query has to reach llspec as a call, even through -O2: the label keeps its name in C++, the annotation
 * keeps its parameters, and the empty asm hides its result. */
#define LLSPEC_QUERY_(type, name, parameters)                                                  \
  static type name parameters __asm__(#name) __attribute__((annotate("llspec-query"), const)); \
  __attribute__((noinline, unused)) static type name parameters
#define LLSPEC_HIDE_(value) __asm__("" : "+r"(value))
#else
#define LLSPEC_QUERY_(type, name, parameters) static __inline type name parameters
#define LLSPEC_HIDE_(value) (void)0
#endif

/* The variant's name, such as "x8". Otherwise "generic". */
LLSPEC_QUERY_(const char *, llspec_variant_name, (void)) {
  const char *name = "generic";
  LLSPEC_HIDE_(name);
  return name;
}

/* The variant's lane count. Otherwise 1. */
LLSPEC_QUERY_(unsigned, llspec_variant_lanes, (void)) {
  unsigned lanes = 1;
  LLSPEC_HIDE_(lanes);
  return lanes;
}

/* The variant's preferred vector width, in bits. Otherwise 128. */
LLSPEC_QUERY_(unsigned, llspec_vector_bits, (void)) {
  unsigned bits = 128;
  LLSPEC_HIDE_(bits);
  return bits;
}

/* Whether the variant may use a feature, by LLVM's name for it, such as "avx2". Otherwise 0. */
LLSPEC_QUERY_(int, llspec_has_feature, (const char *feature)) {
  int has = 0;
  LLSPEC_HIDE_(feature);
  LLSPEC_HIDE_(has);
  return feature ? has : 0;
}

#endif
