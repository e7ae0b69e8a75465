//! The tutorial's Markdown, as pages for the window.
//!
//! A heading starts a page, and `<!-- step: name -->` makes it a step. Pictures, and all after a rule, are left out.

use std::mem;

use ganas::platform::with_command_key;
use include_dir::{Dir, include_dir};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::tutorial::{Language, START, WORK_FOLDER, chapter_number};

static ENGLISH: Dir = include_dir!("$CARGO_MANIFEST_DIR/tutorial/en");
static SPANISH: Dir = include_dir!("$CARGO_MANIFEST_DIR/tutorial/es");

pub struct Chapter {
    /// The name of its Markdown file and of its folders, such as `02-curves`.
    pub name: String,
    pub number: usize,
    /// The first page has the chapter's title.
    pub pages: Vec<Page>,
}

#[derive(Default)]
pub struct Page {
    pub title: String,
    pub step: Option<String>,
    /// A step has three: what to do, what should come of it, and what to do if it does not.
    /// A challenge has its goal, and then its hints.
    pub paragraphs: Vec<Vec<Span>>,
}

/// A run of text in one style.
pub struct Span {
    pub emphasis: Emphasis,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    None,
    Strong,
    Italic,
    Code,
}

impl Chapter {
    pub fn map(&self) -> String {
        format!("{WORK_FOLDER}/{}/lesson.map.ron", self.name)
    }

    pub fn title(&self) -> &str {
        &self.pages[0].title
    }
}

/// Reads the chapters that run in the window, which are those that have starting files.
pub fn read(language: Language) -> Vec<Chapter> {
    let texts = match language {
        Language::En => &ENGLISH,
        Language::Es => &SPANISH,
    };
    let read_chapter = |folder: &Dir| {
        let name = folder.path().to_str()?.to_owned();
        let markdown = texts.get_file(format!("{name}.md"))?.contents_utf8()?;
        Some(Chapter { number: chapter_number(folder)?, name, pages: read_pages(markdown) })
    };
    START.dirs().filter_map(read_chapter).collect()
}

fn read_pages(markdown: &str) -> Vec<Page> {
    let mut pages: Vec<Page> = Vec::new();
    let mut spans = Vec::new();
    let mut emphasis = Emphasis::None;
    for event in Parser::new(markdown) {
        match event {
            Event::Rule => break,
            Event::Text(text) => spans.push(Span { emphasis, text: text.to_string() }),
            Event::Code(text) => spans.push(Span { emphasis: Emphasis::Code, text: with_command_key(&text) }),
            Event::SoftBreak => spans.push(Span { emphasis, text: " ".to_owned() }),
            Event::Start(Tag::Strong) => emphasis = Emphasis::Strong,
            Event::Start(Tag::Emphasis) => emphasis = Emphasis::Italic,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => emphasis = Emphasis::None,
            Event::End(TagEnd::Image) => spans.clear(),
            Event::End(TagEnd::Heading(_)) => {
                let title = spans.drain(..).map(|span| span.text).collect();
                pages.push(Page { title, ..Page::default() });
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) if !spans.is_empty() => {
                if let Some(page) = pages.last_mut() {
                    page.paragraphs.push(mem::take(&mut spans));
                }
            }
            // With CRLF, the end of the comment's line comes as an event of its own.
            Event::Html(comment) if !comment.trim().is_empty() => {
                if let Some(page) = pages.last_mut() {
                    page.step = step_name(&comment);
                }
            }
            _ => {}
        }
    }
    pages
}

fn step_name(comment: &str) -> Option<String> {
    Some(comment.strip_prefix("<!-- step:")?.split_whitespace().next()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(markdown: &str) -> Vec<String> {
        let describe = |page: Page| {
            let text: String = page.paragraphs.iter().flatten().map(|span| span.text.as_str()).collect();
            format!("{} {:?} {} {text}", page.title, page.step, page.paragraphs.len())
        };
        read_pages(markdown).into_iter().map(describe).collect()
    }

    #[test]
    fn a_checkout_with_windows_line_ends_has_the_same_pages() {
        for file in ENGLISH.files().chain(SPANISH.files()) {
            let markdown = file.contents_utf8().unwrap();
            assert_eq!(outline(&markdown.replace('\n', "\r\n")), outline(markdown));
        }
    }
}
