/* The ABI between llspec and a plugin, for plugins in languages other than Rust.
 *
 * A plugin is a shared library that defines the two symbols at the end. llspec loads it afresh, in a child
 * process, for each call that it evaluates. Only the thread that llspec calls may use the host. */
#ifndef LLSPEC_PLUGIN_H
#define LLSPEC_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LLSPEC_PLUGIN_ABI 1

/* An IR value. The arguments of a call are the terms from 0. */
typedef uint32_t llspec_term;
#define LLSPEC_NONE UINT32_MAX       /* The step declines, or there is no such element. */
#define LLSPEC_VOID (UINT32_MAX - 1) /* The result of a call that returns nothing. */

/* Bytes or UTF-8 text, with no terminator. The host copies what it is given, and what it gives stays valid. */
typedef struct {
  const void *data;
  size_t size;
} llspec_bytes;

enum { LLSPEC_PRIM_STEP, LLSPEC_TACTIC };

enum {
  LLSPEC_UNKNOWN, /* Known only at run time. */
  LLSPEC_VALUE,   /* A constant, whose bytes are its value. */
  LLSPEC_DATA,    /* A pointer to known data, whose bytes run to the end of the object. */
  LLSPEC_FUNCTION /* A function that can be applied. */
};

typedef struct {
  uint32_t kind;
  llspec_bytes type;  /* As LLVM writes it. */
  llspec_bytes bytes; /* Little-endian. */
} llspec_view;

/* A primitive step sees an empty variant. */
typedef struct {
  llspec_bytes type;     /* Of the result. */
  llspec_bytes variant;  /* Its name. */
  llspec_bytes features; /* With commas between them. */
  uint32_t lanes, vector_bits;
} llspec_call;

typedef llspec_term (*llspec_run)(void *data, const llspec_call *call);

typedef struct {
  /* Registers a step, during llspec_plugin_register. */
  void (*add)(uint32_t kind, llspec_bytes name, uint32_t arity, llspec_run run, void *data);
  llspec_view (*view)(llspec_term term);
  /* An element of an array or vector, or of the array behind a pointer. */
  llspec_term (*element)(llspec_term term, size_t index);
  /* A constant of the type i1, i8, i16, i32, i64, i128, half, float or double. */
  llspec_term (*scalar)(llspec_bytes type, llspec_bytes bytes);
  /* An array of constants of one type. Where a pointer is due, it becomes a constant table. */
  llspec_term (*array)(const llspec_term *elements, size_t count);
  /* Evaluates a function of the module, or ends the step with the reason that it cannot. */
  llspec_term (*apply)(llspec_term function, const llspec_term *arguments, size_t count);
  /* Makes the call store a constant through a pointer argument. */
  void (*fill)(llspec_term pointer, llspec_term constant);
  /* For a tactic: a term that one of its lines will define. */
  llspec_term (*variable)(llspec_bytes type);
  /* For a tactic: adds a line of IR, in which term N is %tN. */
  void (*emit)(llspec_bytes line);
  /* Never returns. With a term, the message says what was expected in its place. */
  void (*fail)(llspec_term term, llspec_bytes message);
} llspec_host;

/* Define it as LLSPEC_PLUGIN_ABI. */
__attribute__((visibility("default"))) extern const uint32_t llspec_plugin_abi;
__attribute__((visibility("default"))) void llspec_plugin_register(const llspec_host *host);

#ifdef __cplusplus
}
#endif

#endif
