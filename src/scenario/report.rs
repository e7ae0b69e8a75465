//! What a scenario may add to the reports of its runs.

use std::fmt;

use serde::{Serialize, de::DeserializeOwned};

/// What `sim` prints at the end of a run, as text or as JSON.
#[derive(Clone, Debug)]
pub struct Summary {
    text: String,
    json: String,
}

impl Summary {
    /// Takes the text from `Display` and the JSON from `Serialize`.
    ///
    /// # Panics
    /// If JSON cannot hold the value, as when the keys of a map are not text.
    pub fn new(summary: &(impl fmt::Display + Serialize)) -> Self {
        let json = serde_json::to_string(summary).expect("a summary must be something that JSON can hold");
        Self { text: summary.to_string(), json }
    }

    /// The summary as one line of JSON.
    pub fn json(&self) -> &str {
        &self.json
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What was [attached](super::Measures::attach) in the first run of a comparison's lowest seed.
#[derive(Clone, Debug)]
pub struct Sample {
    pub(super) seed: u64,
    /// The title of each contender, with what was attached for it.
    pub(super) attachments: Vec<(String, serde_json::Value)>,
}

impl Sample {
    /// The seed of the run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The title and the attachment of each contender that has one of this type.
    pub fn attachments<T: DeserializeOwned>(&self) -> Vec<(&str, T)> {
        let readable = self.attachments.iter().filter_map(|(title, value)| {
            let attachment = T::deserialize(value).ok()?;
            Some((title.as_str(), attachment))
        });
        readable.collect()
    }
}

/// A game's own part of a comparison's page.
#[derive(Clone, Debug)]
pub struct PageSection {
    pub(super) html: String,
    pub(super) heat_map_words: Option<HeatMapWords>,
}

#[derive(Clone, Debug)]
pub(super) struct HeatMapWords {
    pub heading: String,
    pub note: String,
}

impl PageSection {
    /// The HTML goes into the page as it is, so escape the names in it. The page runs no script.
    pub fn new(html: String) -> Self {
        Self { html, heat_map_words: None }
    }

    /// Replaces the heading of the heat maps, "Where each went", and the last sentence of the note under it.
    #[must_use]
    pub fn with_heat_map_words(mut self, heading: &str, note: &str) -> Self {
        self.heat_map_words = Some(HeatMapWords { heading: heading.to_owned(), note: note.to_owned() });
        self
    }
}
