//! llspec.toml.

use super::{KERNEL, assert_refused, files, kernel};
use crate::support::Folder;
use llspec::config::Flags;

const EVERYTHING: &str = r#"version = 1
name = "mine"
lanes = [8, 1]
emit = ["ll", "lib"]
only = "x8"
print-after = ["inline"]
inline-kept = true
fuse-multiply-add = true
freestanding = true
scope = "unit"
plugins = ["/plugin.so"]
jobs = 3

[[variant]]
name = "lakey"
lanes = 8
cpu = "x86-64-v2"
features = ["avx2", "-cx16"]
tune = "znver3"
width = 128
inline-kept = false

[index]
rounds = [20, 8]

[override.lakey]
"ns::operator==(a, b)" = "same"

[prefer]
outer = "x8"

[marks]
specialize = ["a"]
inline = ["b"]
multiversion = ["c<int, 2>"]
eval = ["d"]
index-parameter = ["ns::a:lanes", "a:1=rounds"]
"#;

const AS_FLAGS: &str = "--name mine --lanes 1,8 --emit ll,lib --only x8 --print-after inline --inline-kept \
    --fuse-multiply-add --freestanding --scope unit --load /plugin.so --jobs 3 \
    --variant lakey:lanes=8,cpu=x86-64-v2,features=+avx2,-cx16,tune=znver3,width=128,inline-kept=false \
    --index rounds=8,20 --override 'lakey:ns::operator==(a, b)=same' --prefer outer=x8 --specialize a --inline b \
    --multiversion 'c<int, 2>' --eval d --index-parameter ns::a:lanes --index-parameter a:1=rounds";

fn options(file: &str, flags: &str) -> llspec::Options {
    let folder = Folder::new();
    folder.write("llspec.toml", file);
    let settings = Flags::parse_from(shlex::split(flags).unwrap()).unwrap().settings(&folder.path(""), "");
    llspec::Options { origins: Default::default(), ..settings.unwrap().options }
}

#[test]
fn keys_and_flags_say_the_same() {
    let expected = options("version = 1", AS_FLAGS);
    assert_eq!(expected.overrides[0].function, "ns::operator==(a, b)");
    assert_eq!(options(EVERYTHING, ""), expected);
    assert_eq!(options(&format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")), ""), expected);
    assert_eq!(Flags::parse_from(expected.arguments()).unwrap().options("").unwrap(), expected);
}

#[test]
fn flags_win() {
    let flags =
        "--lanes 4 --variant lakey:lanes=2 --inline-kept=false --index rounds=12 --inline a --emit asm";
    let options = options(EVERYTHING, flags);
    assert_eq!((&options.lanes[..], options.inline_kept, options.freestanding), (&[4][..], false, true));
    assert_eq!(options.variants.iter().map(ToString::to_string).collect::<Vec<_>>(), ["lakey:lanes=2"]);
    assert_eq!((&options.indexes["rounds"][..], options.emit.len()), (&[12][..], 1));
    assert!(options.prefer.is_empty(), "x8 is gone");
    let words = options.arguments();
    assert!(words.contains(&"--inline=a".into()) && !words.contains(&"--specialize=a".into()));
}

#[test]
fn paths_are_relative_to_the_file() {
    let folder = Folder::new();
    folder.write("project/ir/k.ll", KERNEL).write("llspec.toml", "not even TOML");
    folder.write("project/build.toml", "version = 1\ninputs = ['ir/k.ll']\noutput = 'out'\nemit = ['lib']\n");
    folder.run("llspec --config project/build.toml --lanes 1");
    folder.run("llspec --no-config project/ir/k.ll --lanes 1 --emit lib -o out");
    assert_eq!(files(&folder, "project/out"), files(&folder, "out"));
}

#[test]
fn errors_point_at_the_line() {
    let folder = kernel();
    for (text, line, words) in [
        ("lanes = [4]", 1, "version = 1"),
        ("# new\nversion = 2\nfuture = true", 2, "not version 2"),
        ("version = 1\nlane = [4]", 2, "unknown field `lane`"),
        ("version = 1\nlanes = [\n4,\n0]", 4, "not 0"),
        ("version = 1\nlanes = \"4,8\"", 2, "expected a sequence"),
        ("version = 1\n\nlanes = [4", 3, "unclosed array"),
        ("version = 1\nemit = ['lib', 'exe']", 2, "`exe`"),
        ("version = 1\n[[variant]]\nname = 'a'\nemit = ['lib']", 4, "unknown field `emit`"),
        ("version = 1\n[[variant]]\nname = 'a'\n[[variant]]\nname = 'a'", 5, "two variants"),
        ("version = 1\n[[variant]]\nname = 'a'\ncpu = 'haswel'", 4, "`haswell`"),
        ("version = 1\n[[variant]]\nname = 'a'\nfeatures = [\n'+avx22']", 5, "`avx2`"),
        ("version = 1\nlanes = [1]\n[override.x9]\ninner = 'mine'", 3, "x9"),
        ("version = 1\nlanes = [1]\n[prefer]\nouter = 'x9'", 4, "x9"),
        ("version = 1\n[marks]\ninline = ['iner']", 3, "`inner`"),
    ] {
        folder.write("llspec.toml", text);
        let output = folder.command("llspec k.ll").assert().failure().get_output().clone();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            message.contains(&format!("--> llspec.toml:{line}")) && message.contains(words),
            "{text}\n{message}"
        );
    }
    assert_refused(&folder, "llspec k.ll --config none.toml", 1, "none.toml");
}
