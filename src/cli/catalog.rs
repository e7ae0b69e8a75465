//! How the commands find a program's scenarios.

use std::sync::{Mutex, PoisonError};

use crate::{
    file::{Diagnostic, Diagnostics},
    scenario::{Files, PageSection, Question, Sample, Scenario},
};

/// The scenarios of a program that has several, such as one for each level.
pub trait Catalog {
    /// Opens the scenario that is named after `sim`, `compare` or `tune`.
    fn open(&self, map: &str) -> Result<Box<dyn Scenario>, Diagnostics>;

    /// Where the game's files are. The default is Bevy's `assets` folder.
    fn files(&self) -> Files {
        Files::default()
    }

    /// The game's own kinds of file, for `check`.
    fn file_kinds(&self) -> Vec<FileKind> {
        Vec::new()
    }

    /// The name of the only scenario, if there is just one. Commands then need no map, and `check` always plays it.
    fn only_map(&self) -> Option<String> {
        None
    }

    /// The maps that `compare` plays when it is given none, each with the question that it answers.
    fn questions(&self) -> Result<Vec<Question>, Diagnostics> {
        Ok(Vec::new())
    }

    /// Like [`Scenario::page_section`], for `report`, which has shards and no scenario.
    fn page_section(&self, _sample: &Sample) -> Option<PageSection> {
        None
    }
}

/// A kind of file that `check` knows by the ending of its name.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    pub(super) ending: &'static str,
    /// A kind with no function is a map.
    pub(super) check: Option<fn(&str) -> Result<(), Diagnostics>>,
}

impl FileKind {
    /// Files that a function checks, given their path.
    pub const fn new(ending: &'static str, check: fn(&str) -> Result<(), Diagnostics>) -> Self {
        Self { ending, check: Some(check) }
    }

    /// Files whose path [`Catalog::open`] takes. Each is opened, and played for a minute.
    pub const fn map(ending: &'static str) -> Self {
        Self { ending, check: None }
    }
}

/// The catalog of [`run`](super::run). A command opens its scenario once at most.
pub(super) struct OneScenario {
    name: String,
    files: Files,
    scenario: Mutex<Option<Box<dyn Scenario>>>,
}

impl OneScenario {
    pub fn new(scenario: impl Scenario) -> Self {
        Self {
            name: scenario.name(),
            files: scenario.files(),
            scenario: Mutex::new(Some(Box::new(scenario))),
        }
    }
}

impl Catalog for OneScenario {
    fn open(&self, map: &str) -> Result<Box<dyn Scenario>, Diagnostics> {
        let scenario =
            self.scenario.lock().unwrap_or_else(PoisonError::into_inner).take_if(|_| map == self.name);
        scenario.ok_or_else(|| {
            let error =
                Diagnostic::error(map, format!("this program plays only {}, and takes no map", self.name));
            error.with_help(format!("leave out {map:?}")).into()
        })
    }

    fn files(&self) -> Files {
        self.files.clone()
    }

    fn only_map(&self) -> Option<String> {
        Some(self.name.clone())
    }

    fn page_section(&self, sample: &Sample) -> Option<PageSection> {
        self.scenario.lock().unwrap_or_else(PoisonError::into_inner).as_ref()?.page_section(sample)
    }
}
