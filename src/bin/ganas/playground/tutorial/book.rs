//! The tutorial's Markdown, as pages for the window.
//!
//! A heading starts a page, and `<!-- step: name -->` makes it a step. Pictures, and all after a rule, are left out.

use include_dir::{Dir, include_dir};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::tutorial::{Language, START, WORK_FOLDER};

static TEXTS: [Dir; 2] =
    [include_dir!("$CARGO_MANIFEST_DIR/tutorial/en"), include_dir!("$CARGO_MANIFEST_DIR/tutorial/es")];

pub struct Chapter {
    /// Of its file and its folders.
    pub name: String,
    /// The first has the chapter's title.
    pub pages: Vec<Page>,
}

#[derive(Default)]
pub struct Page {
    pub title: String,
    pub step: Option<String>,
    /// Those of a step are what to do, what should come of it, and what to do if it does not.
    pub paragraphs: Vec<Vec<(Emphasis, String)>>,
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

pub fn read(language: Language) -> Vec<Chapter> {
    let chapter = |folder: &Dir| {
        let name = folder.path().to_str()?.to_owned();
        let pages = pages(TEXTS[language as usize].get_file(format!("{name}.md"))?.contents_utf8()?);
        Some(Chapter { name, pages })
    };
    START.dirs().filter_map(chapter).collect()
}

fn pages(markdown: &str) -> Vec<Page> {
    let mut pages = Vec::<Page>::new();
    let mut words = Vec::new();
    let mut emphasis = Emphasis::None;
    for event in Parser::new(markdown).take_while(|event| *event != Event::Rule) {
        match (event, pages.last_mut()) {
            (Event::Text(text), _) => words.push((emphasis, text.to_string())),
            (Event::Code(text), _) => words.push((Emphasis::Code, text.to_string())),
            (Event::SoftBreak, _) => words.push((emphasis, " ".to_owned())),
            (Event::Start(Tag::Strong), _) => emphasis = Emphasis::Strong,
            (Event::Start(Tag::Emphasis), _) => emphasis = Emphasis::Italic,
            (Event::End(TagEnd::Strong | TagEnd::Emphasis), _) => emphasis = Emphasis::None,
            (Event::End(TagEnd::Image), _) => words.clear(),
            (Event::End(TagEnd::Heading(_)), _) => {
                pages.push(Page { title: words.drain(..).map(|(_, text)| text).collect(), ..Page::default() })
            }
            (Event::End(TagEnd::Paragraph | TagEnd::Item), Some(page)) if !words.is_empty() => {
                page.paragraphs.push(std::mem::take(&mut words))
            }
            (Event::Html(comment), Some(page)) => {
                page.step = comment
                    .strip_prefix("<!-- step:")
                    .and_then(|rest| rest.split_whitespace().next())
                    .map(str::to_owned)
            }
            _ => {}
        }
    }
    pages
}
