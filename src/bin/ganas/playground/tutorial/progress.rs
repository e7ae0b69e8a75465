//! Where the reader is, kept from one run to the next.

use std::{collections::BTreeMap, fs, io::Write, path::Path};

use ganas::file::{Diagnostics, MAX_FILE_BYTES, Value};
use serde::Deserialize;

use crate::{files, tutorial::Language};

const FILE: &str = "my-tutorial/progress.ron";

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub language: Language,
    /// Counted from 0.
    pub chapter: usize,
    #[serde(skip)]
    pub page: usize,
    /// How many pages of each chapter are done, by the name of its folder.
    pub done: BTreeMap<String, usize>,
}

impl Progress {
    pub fn load() -> Result<Self, Diagnostics> {
        if !files::exists(FILE) {
            return Ok(Self::default());
        }
        let read = Value::parse(&files::read_text(FILE, MAX_FILE_BYTES)?).and_then(|root| Ok(root.read()?));
        let help = "delete it to start the tutorial again; your bots are in other files";
        read.map_err(|faults| {
            let first = faults.iter().next().cloned();
            first.map_or(faults, |fault| fault.with_help(help).into())
        })
    }

    pub fn pages_done(&self, chapter: &str) -> usize {
        self.done.get(chapter).copied().unwrap_or(0)
    }

    pub fn save(&self) -> Result<(), String> {
        let Self { language, chapter, done, .. } = self;
        let text =
            format!("(version: 1, language: {}, chapter: {chapter}, done: {done:?})\n", language.code());
        let folder = Path::new(FILE).parent().unwrap_or(Path::new("."));
        let write = || {
            fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(text.as_bytes())?;
            file.persist(FILE).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| format!("{FILE}: {error}"))
    }
}
