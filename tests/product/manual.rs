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

/// What the tests need of a Markdown file.
#[derive(Default)]
struct Page {
    path: PathBuf,
    blocks: Vec<CodeBlock>,
    /// The destinations of its links and pictures.
    links: Vec<String>,
    anchors: Vec<String>,
}

struct CodeBlock {
    language: String,
    text: String,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The anchor that GitHub gives to a heading.
fn anchor_of(heading: &str) -> String {
    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
    heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")
}

fn read_page(path: &Path) -> Page {
    let mut page = Page { path: path.to_owned(), ..Page::default() };
    // The text since the start of the latest heading or code block.
    let mut text = String::new();
    for event in Parser::new(&fs::read_to_string(path).unwrap()) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                page.blocks.push(CodeBlock { language: language.to_string(), text: String::new() });
                text.clear();
            }
            Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().text = text.clone(),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.to_string())
            }
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor_of(&text)),
            Event::Text(more) | Event::Code(more) => text += &more,
            _ => {}
        }
    }
    page
}

fn pages_in(folders: &[&str]) -> Vec<Page> {
    let entries = folders.iter().flat_map(|folder| fs::read_dir(root().join(folder)).unwrap());
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    paths.iter().map(|path| read_page(path)).collect()
}

/// The README and the manual, but for the cookbook, whose blocks have a test of their own.
fn pages_without_cookbook() -> Vec<Page> {
    let mut pages = pages_in(&["", "docs"]);
    pages.retain(|page| !page.path.ends_with("cookbook.md"));
    pages
}

fn blocks_of<'a>(page: &'a Page, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.blocks.iter().filter(move |block| block.language == language).map(|block| block.text.as_str())
}

fn link_works(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    if !target.exists() {
        return false;
    }
    anchor.is_empty() || read_page(&target).anchors.contains(&anchor.into())
}

/// Asserts that each paragraph of a code block is in one of the files, however it is indented.
#[track_caller]
fn assert_is_excerpt(block: &str, files: &[PathBuf]) {
    let collapse_spaces = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let texts: Vec<String> =
        files.iter().map(|file| collapse_spaces(&fs::read_to_string(file).unwrap())).collect();
    for paragraph in block.split("\n\n") {
        let wanted = collapse_spaces(paragraph);
        assert!(texts.iter().any(|text| text.contains(&wanted)), "{files:?} do not have:\n{paragraph}");
    }
}

/// The files in a folder and its subfolders whose names have this ending.
fn files_ending_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}

#[test]
fn every_link_and_picture_is_there() {
    let mut broken = Vec::new();
    for page in pages_in(&["", "docs", "tutorial/en", "tutorial/es"]) {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            if !link_works(&page, link) {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
        let known = ["rust", "ron", "toml", "sh", "console", "json", "text"];
        for block in &page.blocks {
            assert!(known.contains(&block.language.as_str()), "{:?}", page.path);
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_manuals_rust_is_compiled() {
    let pages = pages_without_cookbook();
    let blocks: Vec<&str> = pages.iter().flat_map(|page| blocks_of(page, "rust")).collect();
    assert!(blocks.len() > 5);
    let built = [
        "tests/product/manual/snippets.rs",
        "examples/compare.rs",
        "examples/squad/src/view.rs",
        "examples/squad/src/view/orders.rs",
        "examples/squad/tests/game/manual.rs",
        "examples/squad/tests/game/rollback.rs",
    ]
    .map(|file| root().join(file));
    for block in blocks {
        assert_is_excerpt(block, &built);
    }
}

#[test]
fn the_manuals_ron_loads() {
    let pages = pages_without_cookbook();
    let dir = TestDir::new();
    let blocks: Vec<&str> = pages.iter().flat_map(|page| blocks_of(page, "ron")).collect();
    assert!(blocks.len() > 5);
    for block in blocks {
        // A block is saved as the kind of file whose field it has.
        let kinds = [
            ("walls:", "maps/a.map.ron"),
            ("members:", "brains/a.tactic.ron"),
            ("sources:", "brains/a.options.ron"),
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
fn the_cookbooks_code_and_brains_are_those_of_its_example() {
    let page = read_page(&root().join("docs/cookbook.md"));
    let code = root().join("examples/cookbook");
    let brains = root().join("examples/assets/cookbook");
    for (language, folder, ending) in [("rust", &code, ".rs"), ("ron", &brains, ".ron")] {
        assert!(blocks_of(&page, language).count() >= 15);
        for block in blocks_of(&page, language) {
            assert_is_excerpt(block, &files_ending_in(folder, ending));
        }
    }

    let findings = TestDir::new().run_with_paths("check --json {}", &[&brains]).json();
    assert!(findings.is_empty(), "{findings:?}");
}

#[test]
fn the_tutorials_code_is_that_of_its_finished_projects_in_both_languages() {
    let english = pages_in(&["tutorial/en"]);
    let spanish = pages_in(&["tutorial/es"]);
    assert!(english.len() >= 19);
    assert_eq!(english.len(), spanish.len());
    for (page, translation) in english.iter().zip(&spanish) {
        assert_eq!(page.path.file_name(), translation.path.file_name());
        assert_eq!(page.anchors.len(), translation.anchors.len(), "{:?}", page.path);
        assert_eq!(page.blocks.len(), translation.blocks.len(), "{:?}", page.path);

        let project = root().join("tutorial/finished").join(page.path.file_stem().unwrap());
        for (language, ending) in [("rust", ".rs"), ("ron", ".ron"), ("toml", "Cargo.toml.in")] {
            assert!(blocks_of(page, language).eq(blocks_of(translation, language)), "{:?}", page.path);
            for block in blocks_of(page, language) {
                assert_is_excerpt(block, &files_ending_in(&project, ending));
            }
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
