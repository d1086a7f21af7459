//! COFF and Mach-O. Each link names all that the dispatcher may import.

use super::{choice, specialized};
use crate::support::Folder;

#[test]
fn windows_programs_run_under_wine() {
    let prefix = concat!(env!("CARGO_TARGET_TMPDIR"), "/wine");
    let wine = format!("env WINEPREFIX='{prefix}' WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=");
    let run = |folder: &Folder, link: &str| {
        folder.run(link);
        assert_eq!(choice(folder, &format!("{wine} wine a.exe x1")), "selected x1 1", "{link}");
        let best = if is_x86_feature_detected!("avx2") { "x8 8" } else { "x2 2" };
        assert_eq!(choice(folder, &format!("{wine} wine a.exe")), best, "{link}");
        assert_eq!(choice(folder, &format!("{wine} LLSPEC_VARIANT=x2 wine a.exe")), "x2 2", "{link}");
    };
    let folder = specialized("--target=x86_64-w64-mingw32", "--lanes 1,2,8 --emit lib,merged");
    run(&folder, "x86_64-w64-mingw32-gcc main.c libkernel.a");
    run(&folder, "x86_64-w64-mingw32-gcc main.c kernel.o");

    let folder = specialized("--target=x86_64-pc-windows-msvc", "--lanes 1,2,8");
    let start =
        "int __getmainargs(int *, char ***, char ***, int, int *), main(int, char **); void exit(int);
        void mainCRTStartup(void) { int n, mode = 0; char **words, **environment;
            __getmainargs(&n, &words, &environment, 0, &mode); exit(main(n, words)); }";
    folder.write("start.c", start).run("clang-22 --target=x86_64-pc-windows-msvc -c main.c start.c");
    import_library(&folder, "i386:x86-64", "__getmainargs exit printf getenv _write");
    run(&folder, "lld-link-22 /out:a.exe main.o start.o libkernel.a imports.lib");
}

#[test]
fn windows_on_arm_links() {
    let folder = specialized("--target=aarch64-pc-windows-msvc", "");
    folder.run("clang-22 --target=aarch64-pc-windows-msvc -c main.c");
    import_library(&folder, "arm64", "printf getenv _write IsProcessorFeaturePresent");
    folder.run("lld-link-22 /out:a.exe /entry:main /subsystem:console main.o libkernel.a imports.lib");
    assert!(folder.run("llvm-readobj-22 --coff-imports a.exe").contains("IsProcessorFeaturePresent"));
}

#[test]
fn a_dll_exports_its_dispatchers() {
    let source = "#include <llspec.h>\n__declspec(dllexport) LLSPEC_SPECIALIZE int f(LLSPEC_INDEX int n) { return n; }";
    let folder = Folder::new();
    folder.write("k.c", source).run("llspec k.c --target x86_64-pc-windows-msvc --lanes 1,8");
    import_library(&folder, "i386:x86-64", "getenv _write");
    folder.run("lld-link-22 /dll /noentry /out:k.dll /wholearchive:libk.a imports.lib");
    let exports = folder.run("llvm-readobj-22 --coff-exports k.dll");
    for name in ["f", "f_dispatch", "f_x8", "k_select", "k_variant"] {
        assert!(exports.contains(&format!("Name: {name}\n")), "{name}: {exports}");
    }
}

fn import_library(folder: &Folder, machine: &str, symbols: &str) {
    folder.write("imports.def", format!("LIBRARY msvcrt.dll\nEXPORTS {symbols}\n"));
    folder.run(&format!("llvm-dlltool-22 -m {machine} -d imports.def -l imports.lib"));
}

#[test]
fn macos_links_and_asks_sysctl() {
    const SYSTEM: &str = "--- !tapi-tbd
tbd-version: 4
targets: [x86_64-macos, arm64-macos]
install-name: /usr/lib/libSystem.B.dylib
exports:
  - targets: [x86_64-macos, arm64-macos]
    symbols: [_printf, _getenv, _write, _sysctlbyname, ___error, dyld_stub_binder]
...
";
    for (arch, question) in [("x86_64", "hw.optional.avx512f"), ("arm64", "hw.optional.arm.FEAT_I8MM")] {
        let target = format!("--target={arch}-apple-macos13 -fno-stack-protector");
        let folder = specialized(&target, "--emit lib,merged");
        folder.write("system.tbd", SYSTEM).run(&format!("clang-22 {target} -c main.c"));
        for objects in ["libkernel.a", "kernel.o"] {
            let flags = format!("-arch {arch} -platform_version macos 13.0 13.0 -dead_strip -fatal_warnings");
            folder.run(&format!("ld64.lld-22 {flags} main.o {objects} system.tbd"));
            assert!(folder.run("llvm-strings-22 a.out").contains(question));
        }
    }
}
