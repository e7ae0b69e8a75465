//! Where the reader is, kept from one run to the next.

use std::collections::BTreeMap;

use ganas::file::{Diagnostics, MAX_FILE_BYTES, Source, Value, write_bytes};
use serde::Deserialize;

use crate::{files, tutorial::Language};

const FILE: &str = "my-tutorial/progress.ron";

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ReaderProgress {
    pub language: Language,
    /// The open chapter's number less one, or nothing for chapter 0.
    chapter: Option<usize>,
    #[serde(skip)]
    pub page: usize,
    /// How many pages of each chapter are done, by the name of its folder.
    pub done: BTreeMap<String, usize>,
}

impl ReaderProgress {
    pub fn load() -> Result<Self, Diagnostics> {
        if !files::exists(FILE) {
            return Ok(Self::default());
        }
        let file = files::read_text(FILE, MAX_FILE_BYTES)?;
        Self::parse(&file).map_err(|faults| {
            let help = "delete it to start the tutorial again; your bots are in other files";
            let first = faults.iter().next().cloned();
            first.map_or(faults, |fault| fault.with_help(help).into())
        })
    }

    fn parse(file: &Source) -> Result<Self, Diagnostics> {
        Ok(Value::parse(file)?.read()?)
    }

    pub fn chapter_number(&self) -> usize {
        self.chapter.map_or(0, |stored| stored.saturating_add(1))
    }

    pub fn set_chapter_number(&mut self, number: usize) {
        self.chapter = number.checked_sub(1);
    }

    pub fn pages_done(&self, chapter: &str) -> usize {
        self.done.get(chapter).copied().unwrap_or(0)
    }

    /// Writes what has changed since `previous`, and keeps what another window or tab has done in other chapters.
    pub fn save(&self, previous: &Self) -> Result<(), String> {
        let mut done = Self::load().map_or_else(|_| previous.done.clone(), |stored| stored.done);
        for chapter in self.done.keys().chain(previous.done.keys()) {
            match self.done.get(chapter) {
                pages if pages == previous.done.get(chapter) => {}
                Some(pages) => _ = done.insert(chapter.clone(), *pages),
                None => _ = done.remove(chapter),
            }
        }

        let chapter = self.chapter.map(|stored| format!("chapter: {stored}, ")).unwrap_or_default();
        let text = format!("(version: 1, language: {}, {chapter}done: {done:?})\n", self.language.code());
        write_bytes(FILE, text.as_bytes()).map_err(|error| format!("{FILE}: {error}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::playground::testing::in_an_empty_folder;

    fn with_done(chapter: &str, pages: usize) -> ReaderProgress {
        ReaderProgress { done: BTreeMap::from([(chapter.to_owned(), pages)]), ..ReaderProgress::default() }
    }

    #[test]
    fn a_file_of_the_first_release_opens_the_same_chapter() {
        let file = Source::new(FILE, r#"(version: 1, language: es, chapter: 1, done: {"01-watch": 4})"#);
        assert_eq!(ReaderProgress::parse(&file).unwrap().chapter_number(), 2);
    }

    #[test]
    fn two_windows_keep_each_others_chapters() {
        in_an_empty_folder(|| {
            let nothing = ReaderProgress::default();
            with_done("01-watch", 3).save(&nothing).unwrap();
            with_done("02-curves", 2).save(&nothing).unwrap();
            assert_eq!(ReaderProgress::load().unwrap().pages_done("01-watch"), 3);

            nothing.save(&with_done("01-watch", 3)).unwrap();
            assert_eq!(ReaderProgress::load().unwrap().done, with_done("02-curves", 2).done);
        });
    }
}
