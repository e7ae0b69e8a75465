//! Shards: files with a line of JSON for each seed, which merge into one comparison.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Comparison, Experiment, tally::Tally};
use crate::{
    file::{Diagnostic, Diagnostics, Source},
    scenario::activity::TimelineEntry,
};

const SHARD_VERSION: u32 = 1;

/// The results of one seed. A row stands alone, so a shard can be cut or joined at any line.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShardRow {
    version: u32,
    pub seed: u64,
    /// One result for each contender.
    pub results: Vec<ContenderResult>,
    pub experiment: Experiment,
}

/// One contender's means over a seed's runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ContenderResult {
    pub name: String,
    /// The means by the name of their measure. One is `None` if nothing was recorded.
    pub figures: BTreeMap<String, Option<f64>>,
    pub decision_nanoseconds: Option<f64>,
    /// The percentage of the time in each node.
    pub nodes: BTreeMap<String, f64>,
    /// The samples in each patch of the heat map, summed over the runs.
    pub visits: Vec<u32>,
    /// What its first bot did in its first run.
    pub timeline: Vec<TimelineEntry>,
    /// What the game attached in its first run.
    #[serde(rename = "report", default, skip_serializing_if = "Option::is_none")]
    pub attachment: Option<serde_json::Value>,
}

impl ShardRow {
    pub fn new(seed: u64, results: Vec<ContenderResult>, experiment: &Experiment) -> Self {
        Self { version: SHARD_VERSION, seed, results, experiment: experiment.clone() }
    }

    fn parse(line: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let unreadable = |error: serde_json::Error| format!("this is not a row of a shard: {error}");
        let Versioned { version } = serde_json::from_str(line).map_err(unreadable)?;
        if version != SHARD_VERSION {
            return Err(format!(
                "this shard has the format version {version}; this Ganas reads {SHARD_VERSION}"
            ));
        }
        serde_json::from_str(line).map_err(unreadable)
    }

    /// Whether the row has the shape that the experiment says it has.
    fn fits(&self, experiment: &Experiment) -> bool {
        self.results.len() == experiment.contenders.len()
            && !experiment.contenders.is_empty()
            && !experiment.measures.is_empty()
            && self.results.iter().all(|result| result.visits.len() == experiment.patch_count())
    }
}

/// The rows that have been read so far.
#[derive(Default)]
struct Merger {
    tally: Option<Tally>,
    /// The path of the shard that the first row came from.
    first_path: String,
    /// The path of the shard that each seed came from.
    origins: BTreeMap<u64, String>,
    warnings: Diagnostics,
}

impl Merger {
    fn add_shard(&mut self, shard: &Source) -> Result<(), Diagnostic> {
        let has_rows = shard.text().lines().any(|line| line.starts_with('{'));
        let mut printed_lines = 0;
        for (line, number) in shard.text().split_inclusive('\n').zip(1..) {
            if line.trim().is_empty() {
                continue;
            }
            let is_unfinished = line.starts_with('{') && !line.ends_with('\n');
            match ShardRow::parse(line) {
                Ok(row) => self.add_row(row, shard, number)?,
                Err(_) if is_unfinished => self.warn(shard, "ends in an unfinished line, which is left out"),
                // A shard is a game's standard output, to which the game may print as well.
                Err(_) if has_rows && !line.contains("\"fingerprint\"") && !line.starts_with('{') => {
                    printed_lines += 1
                }
                Err(cause) => {
                    let error = shard.error_at_line(number, cause);
                    return Err(error.with_help("a shard is the output of `compare --json`"));
                }
            }
        }
        if printed_lines > 0 {
            self.warn(shard, &format!("has lines that are not results, which are left out: {printed_lines}"));
        }
        Ok(())
    }

    fn warn(&mut self, shard: &Source, fault: &str) {
        self.warnings
            .push(Diagnostic::error(shard.path(), format!("{} {fault}", shard.path())).into_warning());
    }

    fn add_row(&mut self, row: ShardRow, shard: &Source, line: usize) -> Result<(), Diagnostic> {
        let error = |message: String, help: &str| Err(shard.error_at_line(line, message).with_help(help));
        let tally = self.tally.get_or_insert_with(|| {
            shard.path().clone_into(&mut self.first_path);
            Tally::new(row.experiment.clone())
        });
        if row.experiment.fingerprint != tally.experiment().fingerprint {
            return error(
                format!("this shard was made from other files or settings than {}", self.first_path),
                "shards merge only if the map, brains, trees, curves, --seconds and Ganas's version are the same",
            );
        }
        if !row.fits(tally.experiment()) {
            return error("this row has been altered".to_owned(), "make the shard again");
        }
        if let Some(other) = self.origins.insert(row.seed, shard.path().to_owned()) {
            return error(
                format!("the seed {} is a duplicate of one in {other}", row.seed),
                "counting a seed twice would overstate the evidence; give each shard its own --seeds",
            );
        }
        tally.add(row);
        Ok(())
    }
}

impl Comparison {
    /// Merges shards into the result of one comparison, as `report` does. Their order does not matter.
    ///
    /// Shards are taken one at a time, so that they need not all be in memory.
    pub fn from_shards(
        shards: impl IntoIterator<Item = Result<Source, Diagnostic>>,
    ) -> Result<Self, Diagnostic> {
        let mut merger = Merger::default();
        let mut first_path = None;
        for shard in shards {
            let shard = shard?;
            first_path.get_or_insert_with(|| shard.path().to_owned());
            merger.add_shard(&shard)?;
        }
        let Some(mut comparison) = merger.tally.and_then(Tally::conclude) else {
            let error =
                Diagnostic::error(&first_path.unwrap_or_default(), "the shards have no finished rows");
            return Err(error.with_help("make one with `compare --json`"));
        };
        comparison.warnings.extend(merger.warnings.iter().cloned());
        Ok(comparison)
    }
}
