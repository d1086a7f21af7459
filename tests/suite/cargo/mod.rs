//! `cargo llspec`, on the workspace in tests/cargo and on the examples; and rustc's IR given to `llspec`.

mod project;

use project::Project;

/// The variants of the workspace's llspec.toml that this CPU runs, with their lane counts.
fn variants() -> Vec<(&'static str, u32)> {
    #[cfg(target_arch = "x86_64")]
    if !is_x86_feature_detected!("avx2") {
        return vec![("x1", 1)];
    }
    vec![("x1", 1), ("x8", 8)]
}

fn workspace() -> Project {
    Project::copy("tests/cargo")
}

/// Each line of the program names the variant that computed it, which is all that may differ.
fn agrees_with_plain_cargo(project: &Project, flags: &str) {
    let plain = project.run(&format!("cargo run -p app {flags}"));
    assert!(plain.ends_with("variant in generic\n"), "{plain}");
    project.run(&format!("cargo llspec build -p app {flags} --deny-warnings"));
    for (variant, lanes) in variants() {
        let expected = plain.replace("in generic", &format!("in {variant}"));
        let chosen = project.ends(&format!("LLSPEC_VARIANT={variant} $TARGET/debug/app"), 0);
        assert_eq!(chosen, (expected.clone(), format!("{lanes} lanes\n")));
        assert_eq!(
            project.run(&format!("$TARGET/debug/app {variant}")),
            format!("selected Ok(())\n{expected}")
        );
    }
    let unknown = project.run("$TARGET/debug/app x3");
    assert!(
        unknown.starts_with("selected Err")
            && unknown.ends_with(&format!("{}\n", variants().pop().unwrap().0))
    );
}

#[test]
fn every_kind_of_call_runs_in_each_variant() {
    let project = workspace();
    agrees_with_plain_cargo(&project, "");
    // The two builds share a target folder, and neither takes the other's files for its own.
    assert!(project.run("cargo run -p app").ends_with("in generic\n"));
    assert!(project.run("cargo llspec run -p app -- x1").ends_with("in x1\n"));
}

#[test]
fn a_debug_build_is_specialized_and_keeps_its_lines() {
    let project = workspace();
    agrees_with_plain_cargo(&project, "--config profile.dev.opt-level=0 --config profile.dev.debug=true");
    let symbols = project.run("llvm-nm-22 $TARGET/debug/app");
    let clone = symbols.lines().find(|line| line.contains("recursion") && line.contains("x8")).unwrap();
    let place = project.run(&format!("llvm-symbolizer-22 -e $TARGET/debug/app 0x{}", &clone[..16]));
    assert!(place.contains("app/src/walk.rs:"), "{place}");
}

#[test]
fn tests_doctests_and_benches_are_specialized() {
    let project = workspace();
    let tests = project.run("LLSPEC_VARIANT=x1 cargo llspec test --test marked");
    assert!(tests.contains("a_test_runs_a_variant ... ok"), "{tests}");
    let doctests = project.run("cargo llspec test -p helper --doc");
    assert!(doctests.contains("1 passed"), "{doctests}");
    assert_eq!(project.run("cargo llspec bench --lanes 1 --profile dev --bench marked"), "measured in x1\n");
}

#[test]
fn c_links_the_static_and_the_dynamic_library() {
    let project = workspace();
    project.run("cargo llspec build -p ffi");
    for library in ["libffi.a", "libffi.so"] {
        project.run(&format!("cc ffi/main.c $TARGET/debug/{library} -o main"));
        for (variant, lanes) in variants() {
            let expected = format!("in {variant}\n8 12 {}\n", 10u32.next_multiple_of(lanes));
            assert_eq!(project.run(&format!("LLSPEC_VARIANT={variant} ./main")), expected);
        }
    }
}

#[test]
fn a_change_of_settings_links_again_and_nothing_else_does() {
    let project = workspace();
    let bench = || project.ends("cargo llspec bench --profile dev --bench marked", 0);
    let only = |name: &str| format!("version = 1\n[[variant]]\nname = \"{name}\"\n");
    project.write("llspec.toml", only("first"));
    assert_eq!(bench().0, "measured in first\n");
    assert!(!bench().1.contains("Compiling"));
    // A package's own file wins over the workspace's.
    project.write("app/llspec.toml", only("second"));
    let (output, messages) = bench();
    assert_eq!(output, "measured in second\n");
    assert!(!messages.contains("Compiling helper"), "{messages}");

    project.write("app/llspec.toml", "version = 1\nlanes = [0]\n");
    assert!(project.ends("cargo llspec build", 2).1.contains("app/llspec.toml:2"));
    project.write("app/llspec.toml", format!("{}features = [\"+avx3\"]\n", only("third")));
    let messages = project.ends("cargo llspec bench --profile dev --bench marked", 101).1;
    assert!(
        messages.contains("error: unknown feature `avx3`") && !messages.contains("linking"),
        "{messages}"
    );
}

#[test]
fn the_users_flags_linker_and_fat_lto_are_kept() {
    let project = workspace();
    let main = r#"
        #[inline(never)]
        fn bits(words: &[u64]) -> u32 { words.iter().map(|word| word.count_ones()).sum() }
        fn main() { println!("{} {}", bits(std::hint::black_box(&[7; 99])), cfg!(mine)) }"#;
    project
        .write(
            "Cargo.toml",
            "[package]\nname = \"own\"\nedition = \"2024\"\n[profile.release]\nlto = \"fat\"\n",
        )
        .write("src/main.rs", main)
        .write(
            "llspec.toml",
            "version = 1\nlanes = [1, 8]\nemit = [\"ll\"]\nmarks.multiversion = [\"own::bits\"]\n",
        )
        .write("my linker", "#!/bin/sh\ntouch linked\nexec cc \"$@\" -fuse-ld=bfd\n")
        .write(".cargo/config.toml", "[target.'cfg(all())']\nlinker = \"./my linker\"\n")
        .run("chmod +x 'my linker'");
    assert_eq!(project.run("RUSTFLAGS='--cfg mine' cargo llspec run --release"), "297 true\n");
    assert!(project.path("linked").exists());
    let ir = project.run("cat $TARGET/llspec/own/llspec_own.x8.ll");
    assert!(ir.contains("llvm.ctpop.v4i64") || !cfg!(target_arch = "x86_64"), "{ir}");
}

#[test]
fn explain_shows_the_walk_and_lane_loops_are_whole_vectors() {
    let project = workspace();
    let text = project.run("cargo llspec explain -p app --emit ll");
    assert!(text.contains("app::walk::dependency") && text.contains("helper::bits"), "{text}");
    let ir = project.run("cat $TARGET/llspec/app/llspec_app.x8.ll");
    let body = |name: &str| {
        let mut definitions = ir.split("\ndefine ").skip(1).map(|rest| rest.split("\n}").next().unwrap());
        definitions.find(|body| body.lines().next().unwrap().contains(name)).unwrap()
    };
    assert!(body("5mixed17").contains("add <8 x i32>"), "{}", body("5mixed17"));
    if cfg!(target_arch = "x86_64") {
        assert!(!body("8detected17").contains("CACHE"), "{}", body("8detected17"));
    }
    let base = project.run("cat $TARGET/llspec/app/llspec_app.base.ll");
    assert!(base.contains("i32 704041174"), "`triangle` was not evaluated");
    let nothing = project.ends("cargo llspec explain -p helper", 1).1;
    assert!(nothing.contains("nothing that was linked has a mark"), "{nothing}");
}

#[test]
fn safe_chacha20_passes_the_rfc_with_no_bounds_check_left() {
    let project = Project::copy("examples/rust-chacha20");
    let test = "cargo llspec test --test rfc --config profile.dev.opt-level=3 --config profile.dev.debug=false --lanes 1,8 --emit ll --deny-warnings";
    for (variant, _) in variants() {
        assert!(project.run(&format!("LLSPEC_VARIANT={variant} {test}")).contains("3 passed"));
    }
    let ir = project.run("cat $TARGET/llspec/rfc/llspec_rfc.x8.ll");
    assert!(ir.contains("llvm.fshl.v8i32") && !ir.contains("panic_bounds_check"), "{ir}");
}

#[test]
fn misuse_is_a_compile_error_that_says_why() {
    let project = workspace();
    for name in ["marks", "namesake"] {
        let source = project.read(&format!("misuse/{name}.rs"));
        project.write(&format!("helper/examples/{name}.rs"), &source);
        let line = format!("cargo build -p helper --example {name} --message-format short");
        let messages = project.ends(&line, 101).1;
        let expected: Vec<_> = source.lines().filter_map(|line| line.trim().strip_prefix("// ")).collect();
        assert_eq!(messages.matches(": error").count(), expected.len(), "{messages}");
        expected.iter().for_each(|text| assert!(messages.contains(text), "{text} is not in {messages}"));
    }
}

#[test]
fn llspec_reads_the_ir_of_plain_rustc() {
    let project = workspace();
    let source = r#"
        #![no_std]
        #[llspec_rt::specialize]
        #[unsafe(no_mangle)]
        pub extern "C" fn padded(#[index] lanes: u32, length: u32) -> u32 { (length + lanes - 1) & !(lanes - 1) }"#;
    let main =
        "#include \"helper.h\"\nint main(void) { return padded_dispatch(9) + padded_x1(9) + padded(4, 9); }";
    project.write("helper/src/lib.rs", source).write("main.c", main);
    for (file, flags) in
        [("helper.ll", "--emit=llvm-ir"), ("helper.bc", "-Clinker-plugin-lto --emit=llvm-bc")]
    {
        let path = project.path(file);
        project.run(&format!("cargo rustc -p helper -- -Cdebug-assertions=no -Coverflow-checks=no -Ccodegen-units=1 {flags}={}", path.display()));
        project.run(&format!("llspec {file} -o out"));
        project.run("cc main.c -Iout out/libhelper.a -o main");
        for (variant, lanes) in variants() {
            project
                .ends(&format!("LLSPEC_VARIANT={variant} ./main"), 21 + 9u32.next_multiple_of(lanes) as i32);
        }
    }
}

#[test]
fn a_build_script_runs_llspec() {
    let output = Project::copy("examples/rust-build-script").run("cargo run");
    assert!(output.starts_with("1536 bits, counted by \"") && !output.contains("generic"), "{output}");
}

#[test]
fn marks_that_cannot_be_reached_are_reported() {
    let project = workspace();
    project.write("helper/src/lib.rs", format!("#![no_builtins]\n{}", project.read("helper/src/lib.rs")));
    let (output, messages) = project.ends("cargo llspec bench --profile dev --bench marked", 0);
    assert_eq!(output, "measured in generic\n");
    assert!(messages.contains("warning: the crate `helper` is not specialized"), "{messages}");
}

#[test]
fn wrong_usage_is_explained() {
    let project = workspace();
    assert!(project.ends("cargo llspec bulid", 2).1.contains("no command `bulid`"));
    assert!(project.ends("cargo llspec build --lanes none", 2).1.contains("--lanes"));
    assert!(project.run("cargo llspec --help").contains("--variant"));
}
