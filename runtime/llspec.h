/* The marks that llspec reads. Other compilers see nothing. */
#ifndef LLSPEC_H
#define LLSPEC_H

#if defined(__clang__)
#define LLSPEC_MARK(name) __attribute__((annotate("llspec." name)))
#else
#define LLSPEC_MARK(name)
#endif

/* On a parameter: each variant fixes its value to the variant's lane count. */
#define LLSPEC_INDEX LLSPEC_MARK("index")
/* On a parameter: cloned for each value given with `--index name=...`. */
#define LLSPEC_INDEX_NAMED(name) LLSPEC_MARK("index=" #name)
/* Cloned for each variant, and kept as a symbol and a call. */
#define LLSPEC_SPECIALIZE LLSPEC_MARK("specialize")
/* Walked through, then inlined. */
#define LLSPEC_INLINE LLSPEC_MARK("inline")
/* Cloned for each variant, together with everything that it calls. */
#define LLSPEC_MULTIVERSION LLSPEC_MARK("multiversion")
/* A call with constant arguments runs at build time. */
#define LLSPEC_EVAL LLSPEC_MARK("eval")

#include "llspec_query.h"

#endif
