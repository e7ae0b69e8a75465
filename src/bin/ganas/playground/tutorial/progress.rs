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
    /// The open chapter, counted from 0.
    pub chapter: usize,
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

    pub fn pages_done(&self, chapter: &str) -> usize {
        self.done.get(chapter).copied().unwrap_or(0)
    }

    pub fn save(&self) -> Result<(), String> {
        let Self { language, chapter, done, .. } = self;
        let text =
            format!("(version: 1, language: {}, chapter: {chapter}, done: {done:?})\n", language.code());
        write_bytes(FILE, text.as_bytes()).map_err(|error| format!("{FILE}: {error}"))
    }
}
