//! `llspec check` and `llspec tune`.

use crate::support::Folder;

const LINK: &str = "--build 'clang-22 main.c libk.a'";

/// `answer` is 42 at any lane count, unless the source is compiled to go wrong at one.
const ANSWER: &str = r#"
#include <llspec.h>
LLSPEC_SPECIALIZE int answer(LLSPEC_INDEX int lanes) {
    if (lanes == TRAP) __builtin_trap();
    return lanes == WRONG ? 41 : 42;
}
"#;

const PRINT: &str = r#"int printf(const char *, ...), answer_dispatch(void);
int main(void) { printf("start\n"); printf("%d\n", answer_dispatch()); }"#;

fn answers() -> Folder {
    let folder = Folder::new();
    folder.write("k.c", ANSWER).write("main.c", PRINT);
    folder
}

/// What a command prints, with single spaces between the columns.
fn printed(folder: &Folder, line: &str, status: i32) -> String {
    let output = folder.command(line).assert().code(status).get_output().stdout.clone();
    let columns = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    String::from_utf8(output).unwrap().lines().map(columns).collect()
}

#[test]
fn check_tells_what_agreed_differed_and_failed() {
    let folder = answers();
    let check = format!("llspec check k.c --lanes 1,2,3 {LINK}");
    let table = printed(&folder, &format!("{check} -DWRONG=0 -DTRAP=0 -- ./a.out"), 0);
    assert_eq!(
        table,
        "variant on result\nx1 this CPU agreed the reference\nx2 this CPU agreed\nx3 this CPU agreed\n"
    );

    let table = printed(&folder, &format!("{check} -DWRONG=2 -DTRAP=3 -- ./a.out"), 1);
    assert!(table.contains(r#"x2 this CPU differed from x1: line 2 is "41\n", not "42\n""#), "{table}");
    assert!(table.contains("x3 this CPU failed signal"), "{table}");
    // Without inputs, it runs what is there.
    folder.run("llspec check --lanes 1,2 --status-only -- ./a.out");
}

#[test]
fn check_never_counts_a_variant_that_did_not_run() {
    let folder = answers();
    let check = "llspec check k.c -DWRONG=0 -DTRAP=0";
    // No CPU has both of these features.
    let flags = "--lanes 1 --variant never:features=+xop,+avx512f";
    let table = printed(&folder, &format!("{check} {flags} {LINK} -- ./a.out"), 0);
    assert!(table.contains("never qemu-x86_64 could not run") && table.contains("ran x1"), "{table}");
    let table = printed(&folder, &format!("{check} {flags} --emulator no-such --require-all -- ./a.out"), 1);
    assert!(table.contains("no-such is not installed"), "{table}");
    let table = printed(&folder, &format!("{check} --lanes 1,2 -- ./a.out"), 0);
    assert!(table.contains("x2 this CPU could not run the program ran x1"), "{table}");

    assert!(folder.stderr(&format!("{check} --lanes 1 -- true"), 0).contains("never showed which variant"));
    assert!(folder.stderr(&format!("{check} --lanes 1 -- ./missing"), 1).contains("cannot run `./missing`"));
    assert!(
        printed(&folder, &format!("{check} --lanes 1 --timeout 1 -- sleep 300"), 1).contains("out of time")
    );
}

#[test]
fn check_emulates_another_architecture() {
    let folder = answers();
    let check = "llspec check k.c --target aarch64-linux-gnu -DWRONG=8 -DTRAP=0 --lanes 4 \
                 --variant sve:lanes=8,features=+sve";
    let link = "clang-22 --target=aarch64-linux-gnu -fuse-ld=lld main.c libk.a";
    for command in
        [format!("--build '{link}' -- ./a.out"), format!("-- sh -c '{link} && $LLSPEC_RUNNER ./a.out'")]
    {
        let table = printed(&folder, &format!("{check} {command}"), 1);
        assert!(
            table.contains("x4 qemu-aarch64 agreed") && table.contains("sve qemu-aarch64 differed"),
            "{table}"
        );
    }
}

/// Each entry sleeps unless it has its favourite lane count, so that the winner is beyond doubt.
const SLEEPERS: &str = r#"
#include <llspec.h>
int usleep(unsigned);
LLSPEC_SPECIALIZE int first(LLSPEC_INDEX int lanes) { if (lanes < 3) usleep(60000); return lanes == 5; }
LLSPEC_SPECIALIZE int second(LLSPEC_INDEX int lanes) { if (lanes != 2 && lanes != 5) usleep(60000); return 0; }
"#;

const CALL_BOTH: &str = r#"int printf(const char *, ...), first_dispatch(void), second_dispatch(void);
int main(void) { printf("%d\n", first_dispatch() + second_dispatch()); }"#;

#[test]
fn tune_writes_the_winner_of_each_entry() {
    let folder = Folder::new();
    let before = "# Mine.\nversion = 1\ninputs = ['k.c']\nlanes = [1] # Scalar.\n";
    folder.write("k.c", SLEEPERS).write("main.c", CALL_BOTH).write("llspec.toml", before);
    let table = printed(&folder, &format!("llspec tune --try-lanes 2,3,5 --rounds 3 {LINK} -- ./a.out"), 0);
    // Five lanes would be the fastest, but give a wrong result.
    assert!(table.contains(r#"differed from x1: line 1 is "1\n""#), "{table}");

    assert!(table.contains("No variant had 3 lanes before"), "{table}");

    let after = folder.read("llspec.toml");
    assert!(after.starts_with(before), "{after}");
    let winner = |entry: &str| after.lines().find(|line| line.starts_with(entry)).unwrap();
    assert!(winner("first").contains("_x3") && winner("second").contains("_x2"), "{after}");
    assert_eq!(after.matches("[[variant]]").count(), 2, "{after}");

    // What it leaves behind is what the file now describes.
    folder.run("llspec -o again");
    let files = |folder_name| folder.run(&format!("sh -c 'cd {folder_name} && cksum k.*o libk.a'"));
    assert_eq!(files("."), files("again"));
}

#[test]
fn tune_keeps_the_default_variants() {
    let folder = answers();
    let flags = "k.c -DWRONG=0 -DTRAP=0";
    folder.run(&format!("llspec {flags} --emit asm -o before"));
    folder.run(&format!("llspec tune {flags} --try-lanes 2 --rounds 1 {LINK} -- ./a.out"));
    assert!(folder.read("llspec.toml").contains("[prefer]\nanswer = "));
    folder.run(&format!("llspec {flags} --emit asm -o after"));
    assert!(!folder.path("after/k.fallback.s").exists());
    for level in ["v1", "v2", "v3", "v4", "v4x"] {
        assert!(folder.path(format!("after/k.{level}.s")).exists(), "{level}");
    }
}

#[test]
fn a_failed_tuning_leaves_the_build_as_it_was() {
    let folder = answers();
    let tune = format!("llspec tune k.c -DWRONG=0 -DTRAP=0 --lanes 1 --try-lanes 2 {LINK}");
    assert!(folder.stderr(&format!("{tune} -- false"), 1).contains("the command failed"));
    assert!(folder.stderr(&format!("{tune} -- sh -c 'echo $$'"), 1).contains("changes from run to run"));
    assert!(
        folder.stderr(&format!("{tune} --entry question -- ./a.out"), 2).contains("the entries are answer")
    );
    assert_eq!(folder.run("env LC_ALL=C ls"), "a.out\nk.base.o\nk.c\nk.h\nk.x1.o\nlibk.a\nmain.c\n");
    assert!(!folder.run("llvm-nm-22 a.out").contains("_x2"));
}
