//! Comparing contenders over many seeds.
//!
//! Each seed is played once for each contender. The mean over a seed's runs is one observation, so
//! the difference between two contenders is a paired one.

mod experiment;
mod page;
mod play;
mod seeds;
mod shard;
mod statistics;
mod study;
mod tally;
mod text;
mod verdict;

use std::{error::Error, fmt};

use serde::Serialize;

pub use self::{experiment::shell_quoted, statistics::Estimate, study::Question};

pub(super) use self::{
    experiment::Experiment,
    play::{SeedError, play_seed},
    shard::ContenderResult,
};
pub(crate) use self::{experiment::program_name, play::Event, seeds::Seeds, study::Study};

use super::{Better, PageSection, Sample};
use crate::file::Diagnostics;

/// The result of a comparison: the means, their differences and a verdict.
///
/// It prints as `compare` does, and serialises as `report --json` does.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    command: String,
    seeds: usize,
    verdict: Vec<String>,
    measures: Vec<MeasureResult>,
    experiment: Experiment,
    /// The visits to each patch of the heat map, for each contender.
    #[serde(skip)]
    visits: Vec<Vec<u64>>,
    /// The lowest seed, whose first run the page shows.
    #[serde(skip)]
    sample_seed: u64,
    #[serde(skip)]
    sample_results: Vec<ContenderResult>,
    #[serde(skip)]
    section: Option<PageSection>,
    #[serde(skip)]
    warnings: Diagnostics,
}

/// How the contenders did in one measure.
#[derive(Clone, Debug, Serialize)]
pub struct MeasureResult {
    name: String,
    unit: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<Better>,
    is_timed: bool,
    means: Vec<Option<f64>>,
    differences: Vec<Difference>,
    /// What the contender with the higher value does, such as "dies more often".
    #[serde(skip)]
    phrase: String,
}

/// One contender's measure minus another's.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    first: String,
    second: String,
    /// How many seeds have a value for both contenders.
    seeds: usize,
    #[serde(flatten)]
    estimate: Option<Estimate>,
    is_clear: bool,
}

/// A comparison that ended early, because of an error or because it was told to stop.
pub struct Stopped {
    errors: Diagnostics,
    finished: Option<Box<Comparison>>,
}

impl Comparison {
    /// One paragraph for each pair of contenders.
    pub fn verdict(&self) -> &[String] {
        &self.verdict
    }

    /// How many seeds were played.
    pub fn seeds(&self) -> usize {
        self.seeds
    }

    /// The titles of the contenders, in the order of each measure's means.
    pub fn contenders(&self) -> impl Iterator<Item = &str> {
        self.experiment.contenders.iter().map(|contender| contender.name.as_str())
    }

    /// The scenario's measures, then the time in each node, then the cost of a decision.
    pub fn measures(&self) -> &[MeasureResult] {
        &self.measures
    }

    /// Finds a measure by its name, such as `"kills"` or `"time in flee"`.
    pub fn measure(&self, name: &str) -> Option<&MeasureResult> {
        self.measures.iter().find(|measure| measure.name == name)
    }

    /// The command that gives this result again, quoted for a POSIX shell.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// Reasons to doubt the result, such as that the scenario is not deterministic.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// Adds a game's own part of the page, which `draw` makes from the lowest seed.
    pub(crate) fn add_section(&mut self, draw: impl FnOnce(&Sample) -> Option<PageSection>) {
        let attached = |result: &ContenderResult| Some((result.name.clone(), result.attachment.clone()?));
        let attachments = self.sample_results.iter().filter_map(attached).collect();
        self.section = draw(&Sample { seed: self.sample_seed, attachments });
    }
}

impl MeasureResult {
    /// The measure's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The direction in which it improves, if it has one.
    pub fn better(&self) -> Option<Better> {
        self.better
    }

    /// Whether it is by the wall clock. Such a measure is left out of the verdict, which is the same on every machine.
    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// The mean of each contender, or `None` where nothing was recorded.
    pub fn means(&self) -> &[Option<f64>] {
        &self.means
    }

    /// One difference for each pair of contenders.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// The contender that is clearly better in this measure than every other, if one is.
    pub fn winner(&self) -> Option<&str> {
        let winners: Vec<&str> =
            self.differences.iter().filter_map(|pair| pair.winner(self.better)).collect();
        let opponents = self.means.len() - 1;
        let wins = |name: &str| winners.iter().filter(|winner| **winner == name).count();
        winners.iter().copied().find(|name| wins(name) == opponents)
    }
}

impl Difference {
    /// The contender whose measure the other's is taken from.
    pub fn first(&self) -> &str {
        &self.first
    }

    /// The contender whose measure is subtracted.
    pub fn second(&self) -> &str {
        &self.second
    }

    /// The mean difference and its interval. There is none with fewer than two seeds.
    pub fn estimate(&self) -> Option<Estimate> {
        self.estimate
    }

    /// Whether chance is unlikely to explain it, after allowing for how many differences were tested.
    pub fn is_clear(&self) -> bool {
        self.is_clear
    }

    /// The contender that clearly has the higher value, and then the one that has the lower.
    fn higher_and_lower(&self) -> Option<[&str; 2]> {
        let estimate = self.estimate.filter(|_| self.is_clear)?;
        Some(if estimate.mean > 0.0 { [&self.first, &self.second] } else { [&self.second, &self.first] })
    }

    fn winner(&self, better: Option<Better>) -> Option<&str> {
        let [higher, lower] = self.higher_and_lower()?;
        match better? {
            Better::More => Some(higher),
            Better::Less => Some(lower),
        }
    }
}

impl Stopped {
    /// What went wrong. It is empty if the work was only told to stop.
    pub fn errors(&self) -> &Diagnostics {
        &self.errors
    }

    /// Whether it was told to stop, and met no error.
    pub fn is_interrupted(&self) -> bool {
        self.errors.is_empty()
    }

    /// The comparison of the seeds that had finished, if any had.
    pub fn finished(&self) -> Option<&Comparison> {
        self.finished.as_deref()
    }

    /// Like [`finished`](Self::finished), by value.
    pub fn into_finished(self) -> Option<Comparison> {
        self.finished.map(|finished| *finished)
    }
}

impl From<Diagnostics> for Stopped {
    fn from(errors: Diagnostics) -> Self {
        Self { errors, finished: None }
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_interrupted() { f.write_str("the comparison was stopped") } else { self.errors.fmt(f) }
    }
}

impl fmt::Debug for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for Stopped {}
