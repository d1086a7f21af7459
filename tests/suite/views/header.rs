//! The header is right, or says that it cannot be.

use crate::support::Folder;

const TYPES: &str = r#"#include <stddef.h>
#include <stdint.h>
struct pair { long a, b; };
typedef struct { float x, y; } point;
enum mode { SLOW, FAST };
typedef uint16_t sample;
#ifdef __cplusplus
extern "C" {
#endif
long keeps_name(const struct pair *p, const char *text);
int by_mode(enum mode mode, point *p);
#ifdef __cplusplus
}
#endif
"#;

const KERNEL: &str = r#"#include <llspec.h>
#include "types.h"
#define LANES LLSPEC_INDEX unsigned lanes
LLSPEC_SPECIALIZE uint32_t add(sample *restrict out, LANES, const uint8_t in[4], const size_t class) {
    uint32_t sum = 0xf0000000;
    for (size_t i = 0; i < class; i++) out[i] = in[i], sum += in[i];
    return sum;
}
LLSPEC_SPECIALIZE int minus(LANES, int x, signed char y, _Bool z) { return -x - y - z; }
LLSPEC_SPECIALIZE struct pair swap(struct pair p, LANES, long k) { return (struct pair){p.b + k, p.a}; }
LLSPEC_SPECIALIZE point flip(LANES, point p) { return (point){p.y, p.x}; }
LLSPEC_SPECIALIZE int rows(LANES, const int (*any)[lanes], int (*two)[2], int (*each)(int), char *const *names) {
    return each(any[0][0] + two[0][1]) + !names;
}
LLSPEC_SPECIALIZE void visit(LANES, void (*each)(struct pair)) { each((struct pair){1, 2}); }
typedef const int fixed;
typedef char *both[2];
LLSPEC_SPECIALIZE void odd(LANES, const fixed *a, const both *b, __builtin_va_list c, int (*old)(), ...) {}
LLSPEC_SPECIALIZE long keeps_name(const struct pair *p, const char *text) { return p->a + *text; }
LLSPEC_SPECIALIZE int by_mode(enum mode mode, point *p) { return mode + !p; }
"#;

const CALLS: &str = r#"
static int twice(int x) { return 2 * x; }
static int works(void) {
    uint16_t out[2];
    const uint8_t in[4] = {1, 2};
    int two[1][2] = {{3, 4}};
    struct pair p = {1, 2};
    uint64_t sum = add_dispatch(out, in, 2);
    int64_t negative = minus_x1(1, -3, 1) - 2;
    return sum == 0xf0000003 && out[1] == 2 && negative == -1 && rows_dispatch(two, two, twice, 0) == 15
        && keeps_name(&p, "") == 1 && k_select("x1") == 0 && k_variant()[1] == '1';
}
"#;

/// Builds and runs `main.c` in each language, with every warning on.
fn run_in_both_languages(folder: &Folder) {
    for compiler in ["clang-22 -std=c99 -xc", "gcc -std=c11 -xc", "clang++-22 -std=c++20 -xc++"] {
        folder.run(&format!("{compiler} -Wall -Wextra -pedantic -Werror main.c -xnone libk.a -o main"));
        folder.run("./main");
    }
}

#[test]
fn a_source_file_gives_exact_types_and_names() {
    let folder = Folder::new();
    folder.write("types.h", TYPES).write("k.c", KERNEL).run("llspec k.c --lanes 1");
    let header = folder.read("k.h");
    for line in [
        "uint32_t add_dispatch(uint16_t *out, const uint8_t *in, size_t);",
        "int minus_x1(int x, signed char y, bool z);",
        "struct pair swap_dispatch(struct pair p, long k);",
        "point flip_dispatch(point p);",
        "int rows_dispatch(const void *any, int (*two)[2], int (*each)(int), char *const *names);",
        "void odd_dispatch(const int *a, char *const (*b)[2], void *c, void *old, ...);",
        "long keeps_name(const struct pair *p, const char *text);",
        "/* by_mode dispatches under its own name and declaration. */",
    ] {
        assert!(header.lines().any(|found| found == line), "{line}\n{header}");
    }
    folder.run("clang-22 -Wall -pedantic -Werror -fsyntax-only -xc k.h -xc++ k.h");
    let structs = "struct pair p = {1, 2}; point q = {3, 4}; return !(works() && swap_dispatch(p, 5).a == 7 && flip_x1(q).x == 4);";
    let includes = "#include \"types.h\"\n#define K_HAS_TYPES\n#include \"k.h\"";
    run_in_both_languages(
        folder.write("main.c", format!("{includes}{CALLS}int main(void) {{ {structs} }}\n")),
    );
    assert!(!folder.run("llvm-objdump-22 -h libk.a").contains(".debug"), "nobody asked for debug info");
}

#[test]
fn ir_without_debug_info_gives_sound_types() {
    let folder = Folder::new();
    folder.write("types.h", TYPES).write("k.c", KERNEL);
    folder.run("clang-22 -O2 -Xclang -disable-llvm-passes -I$ROOT/runtime -c -emit-llvm k.c");
    folder.run("llspec k.bc --lanes 1");
    let header = folder.read("k.h");
    for line in [
        "uint32_t add_dispatch(void *, const void *, uint64_t);",
        "int32_t minus_dispatch(int32_t, int8_t, bool);",
        "/* swap_dispatch is not declared here: its types are known only with debug info (-g). */",
        "/* visit_x1 is not declared here: its types are known only with debug info (-g). */",
        "/* flip_x1 is not declared here: its types are known only with debug info (-g). */",
    ] {
        assert!(header.lines().any(|found| found == line), "{line}\n{header}");
    }
    let main =
        format!("#include \"k.h\"\n#include \"types.h\"{CALLS}int main(void) {{ return !works(); }}\n");
    run_in_both_languages(folder.write("main.c", main));
}

#[test]
fn mangled_names_get_flat_ones() {
    let kernel = "#include <llspec.h>\nnamespace dsp {\nstruct Gain { int by; };\n\
        LLSPEC_SPECIALIZE int mix(LLSPEC_INDEX int lanes, int &x) { return x + lanes; }\n\
        LLSPEC_SPECIALIZE int mix(LLSPEC_INDEX int lanes, const Gain *gain, double x) { return gain->by * x; }\n}";
    let main = "#include \"k.h\"\nint main(void) { int x = 4; return dsp_mix_dispatch(&x) + dsp_mix_x1_2(&x, 2.5) != 15; }\n";
    let folder = Folder::new();
    folder.write("k.cpp", kernel).write("main.c", main).run("llspec k.cpp --lanes 1");
    run_in_both_languages(&folder);
}
