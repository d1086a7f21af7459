//! `explain`, the graph, the JSON, the page and the header.

mod header;

use crate::support::Folder;
use serde_json::{Value, json};

const KERNEL: &str = r#"#include <llspec.h>
void report(int);
__attribute__((noinline)) int plain(int x) { return 3 * x; }
LLSPEC_INLINE static void step(LLSPEC_INDEX unsigned lanes, int *x) {
    for (unsigned i = 0; i < lanes; i++) x[i] ^= x[i] >> 3;
}
LLSPEC_SPECIALIZE void leaf(LLSPEC_INDEX unsigned lanes, int *x) { step(lanes, x), step(lanes, x + 99); }
LLSPEC_SPECIALIZE void top(LLSPEC_INDEX unsigned lanes, int *x, unsigned n) {
    leaf(lanes, x), leaf(n, x);
    for (unsigned i = 0; i < lanes; i++) report(plain(x[i]));
}
"#;

/// Names that would be markup, code or the end of a comment if they were not escaped.
const NAMES: [&str; 3] =
    [r#"</script><img src=x onerror=document.title="broken">"#, r"*/ error /* \N &lt; \", "__proto__"];

fn awkward() -> Folder {
    let quoted = NAMES.map(|name| format!("@\"{}\"", name.replace('\\', "\\5c").replace('"', "\\22")));
    let define = |(position, name): (usize, &String)| {
        let callee = quoted.get(position + 1).map_or("@outside", String::as_str);
        format!(
            "define void {name}(i32 \"llspec.index\" %n) \"llspec.specialize\" {{\n  call void {callee}(i32 %n)\n  ret void\n}}\n"
        )
    };
    let folder = Folder::new();
    folder.write(
        "k.ll",
        quoted.iter().enumerate().map(define).collect::<String>() + "declare void @outside(i32)\n",
    );
    folder
}

/// The text of the page's body once Chromium has run its script, and the page as markup.
fn rendered(folder: &Folder, fragment: &str) -> String {
    let (profile, page) = (folder.path("profile"), folder.path("k.html"));
    let flags = "--headless --disable-gpu --disable-background-networking --no-first-run --dump-dom";
    // Chromium has no sandbox for root.
    let sandbox = if folder.run("id -u") == "0\n" { "--no-sandbox" } else { "" };
    let dom = folder.run(&format!(
        "chromium {flags} {sandbox} --user-data-dir={} file://{}#{fragment}",
        profile.display(),
        page.display()
    ));
    dom.split("<script").next().unwrap().into()
}

#[test]
fn explain_says_what_became_of_each_function() {
    let folder = Folder::new();
    let variants = "--lanes 1,8 --variant mine:lanes=4 --override mine:leaf=my_leaf";
    let tree = folder.write("k.c", KERNEL).run(&format!("llspec explain k.c {variants}"));
    for words in [
        "x8: 8 lanes, x86-64 +avx2, ",
        "top<8> (entry top_dispatch): kept as top_x8, ",
        "── step<8> (2 calls): inlined\n",
        "── lane loop at k.c:5: 8 wide\n",
        "── lane loop at k.c:10: 8 wide, stayed scalar: ",
        "── leaf: left alone: its index is known only at run time\n",
        "── plain: left alone: it has no mark\n",
        "── report: left alone: its body is not in the input\n",
        "── leaf<4>: overridden by my_leaf\n",
        "base: generic code and dispatchers, ",
    ] {
        assert!(tree.contains(words), "{words}\n{tree}");
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1, "it writes nothing");
}

#[test]
fn json_has_the_plan_and_the_objects_sizes() {
    let folder = Folder::new();
    folder.write("k.c", KERNEL).run("llspec k.c --lanes 1,8 --emit json,obj");
    let json: Value = serde_json::from_str(&folder.read("k.json")).unwrap();
    assert_eq!(json["plan"]["functions"]["top"]["kept_below"], json!(["leaf"]));
    assert_eq!(json["loops"]["x8"][0]["width"], 8);
    let leaf = json["graphs"][1]["nodes"].as_array().unwrap().iter().find(|node| node["symbol"] == "leaf_x8");
    let size = leaf.unwrap()["bytes"].as_u64().unwrap();
    assert!(folder.run("llvm-nm-22 --print-size k.x8.o").contains(&format!("{size:016x} T leaf_x8")));
}

#[test]
fn sizes_and_listings_are_found_in_every_object_format() {
    let folder = Folder::new();
    for target in ["arm64-apple-macos", "x86_64-pc-windows-msvc", "aarch64-linux-gnu"] {
        folder.write("k.c", KERNEL).run(&format!("llspec k.c --target {target} --lanes 4 --emit html"));
        let page = folder.read("k.html");
        let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
        let data: Value = serde_json::from_str(data).unwrap();
        let listings = data["variants"].as_array().unwrap().last().unwrap()["assembly"].as_array().unwrap();
        let leaf = listings.iter().find(|listing| listing[0] == "leaf_x4").expect(target);
        assert_eq!(leaf[1].as_str().unwrap().matches("\tret").count(), 1, "{leaf}");
    }
}

#[test]
fn prints_the_ir_between_stages() {
    let folder = Folder::new();
    let text =
        folder.write("k.c", KERNEL).run("llspec k.c --lanes 8 --only x8 --print-after instantiate,vectorize");
    let (before, after) = text.split_once("; *** x8 after vectorize ***").unwrap();
    assert!(
        before.starts_with("; *** x8 after instantiate ***") && before.contains("@leaf_x8(ptr noundef %x)")
    );
    assert!(!before.contains("<8 x i32>") && after.contains("<8 x i32>"));
}

#[test]
fn the_page_shows_a_function_across_variants() {
    let folder = Folder::new();
    folder.write("k.c", KERNEL).run("llspec k.c --lanes 1,8 --emit html");
    let page = rendered(&folder, "function=leaf");
    for words in [
        "<h3>IR: leaf</h3>",
        "<h3>IR: leaf_x1</h3>",
        "<h3>assembly: leaf_x8</h3>",
        "&lt;8 x i32&gt;",
        "%ymm0",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert_eq!(page.matches("<g class=\"node").count(), 6);
    assert!(!page.contains("src=") && !page.contains("href="), "it needs no other file");
}

#[test]
fn names_stay_text() {
    let folder = awkward();
    folder.run("llspec k.ll --lanes 1 --emit html,dot,header,lib");
    let escaped = NAMES.map(|name| name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));

    let page = rendered(&folder, "");
    assert!(page.contains("<title>k · llspec</title>"));
    assert!(escaped.iter().all(|name| page.contains(&format!(">{name}</option>"))), "{page}");
    assert!(page.contains(&format!("<h3>assembly: {}_x1</h3>", escaped[0])), "{page}");

    let drawing = folder.run("dot -Tsvg k.dot").replace("&quot;", "\"");
    assert!(escaped.iter().all(|name| drawing.contains(&format!(">{name}&lt;1&gt;</text>"))), "{drawing}");

    let main = "#include \"k.h\"\nint seen;\nvoid outside(int n) { seen = n; }\n\
                int main(void) { error_N_lt_dispatch(); return seen != 1; }";
    folder.write("main.c", main).run("clang-22 -Wall -Werror main.c libk.a -o main");
    folder.run("./main");
}
