//! The README, the manual and the tutorial: their code is built, their files load, and their links lead somewhere.

#[cfg(feature = "editor")]
#[rustfmt::skip]
#[allow(dead_code, reason = "it only has to compile")]
mod snippets;

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::commands::TestDir;

#[derive(Default)]
struct Page {
    path: PathBuf,
    /// Each one's language and text.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: Vec<String>,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read_page(path: &Path) -> Page {
    let mut page = Page { path: path.to_owned(), ..Page::default() };
    let mut words = String::new();
    for event in Parser::new(&fs::read_to_string(path).unwrap()) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                page.blocks.push((language.to_string(), String::new()));
                words.clear();
            }
            Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().1 = words.clone(),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.to_string())
            }
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::End(TagEnd::Heading(_)) => page.anchors.push(
                words
                    .to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
                    .replace(' ', "-"),
            ),
            Event::Text(text) | Event::Code(text) => words += &text,
            _ => {}
        }
    }
    page
}

fn pages_in(folders: &[&str]) -> Vec<Page> {
    let entries = folders.iter().flat_map(|folder| fs::read_dir(root().join(folder)).unwrap());
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .map(|path| read_page(path))
        .collect()
}

fn blocks_of<'a>(page: &'a Page, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.blocks.iter().filter(move |(own, _)| own == language).map(|(_, text)| text.as_str())
}

/// Each paragraph must be there whole, however it is indented.
#[track_caller]
fn expect_excerpt(block: &str, of: &Path) {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let whole = squeeze(&fs::read_to_string(of).unwrap());
    for paragraph in block.split("\n\n") {
        assert!(whole.contains(&squeeze(paragraph)), "{} does not have:\n{paragraph}", of.display());
    }
}

#[test]
fn every_link_and_picture_is_there() {
    let mut broken = Vec::new();
    for page in pages_in(&["", "docs", "tutorial/en", "tutorial/es"]) {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            if !(target.exists()
                && (anchor.is_empty() || read_page(&target).anchors.contains(&anchor.into())))
            {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
        let known = ["rust", "ron", "toml", "sh", "console", "json", "text"];
        assert!(
            page.blocks.iter().all(|(language, _)| known.contains(&language.as_str())),
            "{:?}",
            page.path
        );
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_manuals_rust_is_compiled() {
    let pages = pages_in(&["", "docs"]);
    let blocks: Vec<&str> = pages.iter().flat_map(|page| blocks_of(page, "rust")).collect();
    assert!(blocks.len() > 5);
    blocks.iter().for_each(|block| expect_excerpt(block, &root().join("tests/product/manual/snippets.rs")));
}

#[test]
fn the_manuals_ron_loads() {
    let pages = pages_in(&["", "docs"]);
    let dir = TestDir::new();
    let blocks: Vec<&str> = pages.iter().flat_map(|page| blocks_of(page, "ron")).collect();
    assert!(blocks.len() > 5);
    for block in blocks {
        let kinds = [
            ("walls:", "maps/a.map.ron"),
            ("members:", "brains/a.tactic.ron"),
            ("root:", "brains/a.tree.ron"),
            ("nodes:", "brains/a.brain.ron"),
            ("shape:", "curves/a.curve.ron"),
        ];
        let (_, path) = kinds.iter().find(|(field, _)| block.contains(field)).expect(block);
        dir.write(path, block);
        dir.run(&format!("check --json {path}")).json();
    }
}

#[test]
fn the_tutorials_code_is_that_of_its_finished_projects_in_both_languages() {
    let [english, spanish] = ["tutorial/en", "tutorial/es"].map(|folder| pages_in(&[folder]));
    assert_eq!(english.len(), 18);
    assert_eq!(spanish.len(), 18);
    for (page, twin) in english.iter().zip(&spanish) {
        let shape = |page: &Page| {
            (page.path.file_name().map(ToOwned::to_owned), page.anchors.len(), page.blocks.len())
        };
        assert_eq!(shape(page), shape(twin));
        let project = root().join("tutorial/finished").join(page.path.file_stem().unwrap());
        for (language, file) in
            [("rust", "src/main.rs"), ("ron", "assets/cat.brain.ron"), ("toml", "Cargo.toml.in")]
        {
            assert!(blocks_of(page, language).eq(blocks_of(twin, language)), "{:?}", page.path);
            blocks_of(page, language).for_each(|block| expect_excerpt(block, &project.join(file)));
        }
    }
}

#[test]
fn every_starting_and_finished_file_of_the_tutorial_passes_check() {
    for folder in ["start", "finished"] {
        let findings =
            TestDir::new().run_with_paths("check --json {}", &[&root().join("tutorial").join(folder)]).json();
        assert!(findings.iter().all(|finding| finding["level"] != "error"), "{findings:?}");
    }
}
