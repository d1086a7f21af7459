//! Runs the manual. A block tagged `file=NAME` is written to that file, and one tagged `sh test` is run.

use crate::support::{Folder, project};
use std::fs;

fn run(page: &str) {
    let (folder, mut ran) = (Folder::new(), 0);
    let text = fs::read_to_string(project(page)).unwrap();
    for block in text.split("\n```").skip(1).step_by(2) {
        let (tag, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = tag.split_once(" file=") {
            folder.write(name, format!("{body}\n"));
        } else if tag == "sh test" {
            folder.shell(body).assert().append_context("page", page.to_owned()).success();
            ran += 1;
        }
    }
    assert_ne!(ran, 0, "{page} has no command");
}

macro_rules! pages {
    ($($test:ident: $page:literal,)*) => {
        const PAGES: &[&str] = &[$($page),*];
        $(#[test] fn $test() { run($page) })*
    };
}

pages! {
    readme: "README.md",
    c_builds: "docs/c-builds.md",
    command: "docs/command.md",
    inspection: "docs/inspection.md",
    lanes: "docs/lanes.md",
    marks: "docs/marks.md",
    overrides: "docs/overrides.md",
    platforms: "docs/platforms.md",
    plugins: "docs/plugins.md",
    rust: "docs/rust.md",
    tuning: "docs/tuning.md",
}

#[test]
fn every_page_is_listed_and_run_and_links_to_what_exists() {
    let readme = fs::read_to_string(project("README.md")).unwrap();
    let docs = fs::read_dir(project("docs")).unwrap().map(|file| file.unwrap().file_name());
    let docs = docs.map(|name| format!("docs/{}", name.display())).filter(|page| page.ends_with(".md"));
    for page in docs.chain(["README.md".into()]) {
        let text = fs::read_to_string(project(&page)).unwrap();
        assert!(page == "README.md" || readme.contains(&format!("]({page})")), "the README lacks {page}");
        assert_eq!(text.contains("```sh test"), PAGES.contains(&page.as_str()), "{page}");
        let prose: String = text.split("\n```").step_by(2).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { project(&page) } else { project(&page).with_file_name(file) };
            assert!(path.exists(), "{page} links to {link}");
            let has_heading =
                || fs::read_to_string(&path).unwrap().lines().any(|line| anchor(line) == heading);
            assert!(heading.is_empty() || has_heading(), "{page} links to {link}");
        }
    }
}

fn anchor(line: &str) -> String {
    let title = line.strip_prefix('#').unwrap_or("").trim_start_matches(['#', ' ']);
    title.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
}
