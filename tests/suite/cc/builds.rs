//! Source inputs, depfiles, and the examples for each build system.

use super::{defines, run_with_llspec};
use crate::support::Folder;
use std::fs;

/// A copy of an example, outside the checkout and under a name with a space.
fn example(name: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("cp -r $ROOT/examples/{name} 'my project'"));
    folder
}

fn edit(folder: &Folder, file: &str, from: &str, to: &str) {
    assert!(folder.read(file).contains(from));
    folder.write(file, folder.read(file).replace(from, to));
}

#[test]
fn cmake_rebuilds_only_when_a_header_changes() {
    let folder = example("cmake");
    folder.run("llspec runtime --install prefix");
    let prefix = folder.path("prefix").display().to_string();
    let build = || run_with_llspec(&folder, "ninja -C build");
    run_with_llspec(
        &folder,
        &format!("cmake -G Ninja -S 'my project' -B build '-DCMAKE_PREFIX_PATH={prefix}'"),
    );
    assert!(build().contains("Specializing pixels (x8)"));
    assert!(folder.run("./build/brighten").starts_with("150 255, by variant x"));
    assert!(defines(&folder, "build/libpixels.a", "brighten_x16"));
    assert!(build().contains("no work to do"));

    edit(&folder, "my project/include/curve.h", "GAIN 3", "GAIN 4");
    build();
    assert!(folder.run("./build/brighten").starts_with("200 255"));
    assert!(build().contains("no work to do"));
}

#[test]
fn cmake_takes_a_targets_properties_and_llspec_as_its_compiler() {
    let folder = Folder::new();
    folder.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\n\
        find_package(llspec REQUIRED)\nset(CMAKE_POSITION_INDEPENDENT_CODE ON)\n\
        llspec_add_library(k k.cpp VARIANTS fast:cpu=x86-64-v2)\n\
        target_compile_features(k PRIVATE cxx_std_20)\n\
        target_compile_definitions(k PRIVATE \"TEXT=\\\"a b\\\"\")\n\
        add_library(shared SHARED shared.cpp)\ntarget_link_libraries(shared k)\n",
    );
    folder.write("k.cpp", "#include <llspec.h>\nconsteval int size() { return sizeof TEXT; }\nint calls;\n\
        static_assert(size() == 4 && NDEBUG);\nextern \"C\" LLSPEC_MULTIVERSION int k() { return ++calls; }\n");
    folder.write(
        "shared.cpp",
        "#include <k.h>\n#include <llspec.h>\n\
        extern \"C\" LLSPEC_MULTIVERSION int shared() { return k(); }\n",
    );
    let package = folder.run("llspec runtime cmake");
    let configure = format!("cmake -B build -DCMAKE_BUILD_TYPE=Release '-Dllspec_DIR={}'", package.trim());
    run_with_llspec(&folder, &format!("env 'CXX=llspec c++ --lanes 8' {configure}"));
    run_with_llspec(&folder, "cmake --build build");
    assert!(
        defines(&folder, "build/libshared.so", "k_fast")
            && defines(&folder, "build/libshared.so", "shared_x8")
    );
}

#[test]
fn make_needs_only_another_compiler() {
    let folder = example("make");
    run_with_llspec(&folder, "make -C 'my project'");
    assert_eq!(folder.run("'./my project/distance'"), "1024 bits differ\n");
    assert!(defines(&folder, "'my project/distance'", "distance_v4x"));
    run_with_llspec(&folder, "make -q -C 'my project'");
}

#[test]
fn meson_builds_a_library() {
    let folder = example("meson");
    run_with_llspec(&folder, "meson setup build 'my project'");
    run_with_llspec(&folder, "ninja -C build");
    assert!(folder.run("./build/sum").starts_with("5050, by variant x"));
    assert!(run_with_llspec(&folder, "ninja -C build").contains("no work to do"));
}

#[test]
fn each_part_built_alone_is_the_same() {
    let folder = example("cmake");
    let build = "llspec 'my project/src/pixels.c' 'my project/src/curve.c' -I 'my project/include' \
        --cflags '-g -DWHITE=255' --lanes 1,8";
    folder.run(&format!("{build} -o whole"));
    for part in ["x1", "x8", "base"] {
        folder.run(&format!("{build} -o {part} --only {part} --emit obj --depfile {part}.d"));
        let object = |place: &str| fs::read(folder.path(format!("{place}/pixels.{part}.o"))).unwrap();
        assert!(object(part) == object("whole"), "{part}");
        assert_eq!(fs::read_dir(folder.path(part)).unwrap().count(), 1);
        let rules = folder.read(&format!("{part}.d"));
        assert!(rules.starts_with(&format!("{part}/pixels.{part}.o: ")), "{rules}");
        assert!(rules.contains("my\\ project/include/curve.h"), "{rules}");
    }
}
