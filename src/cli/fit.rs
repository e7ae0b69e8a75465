//! `fit`

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{Failure, output::Output};
use crate::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, MAX_TABLE_BYTES, Source},
    scenario::{Files, Locks, save_brain},
    tune::{Example, Unmet, fit},
};

/// How many unmet examples the text summary lists.
const MAX_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// A *.brain.ron file
    brain: PathBuf,
    /// A CSV file of inputs, with a column `expect` of nodes' paths
    examples: PathBuf,
    #[command(flatten)]
    revision: RevisionOptions,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

/// The options that `fit` and `tune` share: what may change, and where the result goes.
#[derive(clap::Args)]
pub(super) struct RevisionOptions {
    /// The folder for the new brain, and a copy of all that it names
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Leave a node, by its path, or a curve file, by its name, as it is
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    lock: Vec<String>,
    /// Change only these nodes and curve files
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
}

impl RevisionOptions {
    pub fn locks(&self) -> Locks {
        Locks { locked: self.lock.clone(), only: self.only.clone() }
    }
}

#[derive(Serialize)]
struct FitSummary {
    brain: String,
    examples: usize,
    met_before: usize,
    met: usize,
    changes: Vec<String>,
    unmet: Vec<UnmetExample>,
}

#[derive(Serialize)]
struct UnmetExample {
    line: Option<usize>,
    expect: Option<String>,
    reason: String,
    /// The lines of the examples that it conflicts with.
    conflicts: Vec<usize>,
}

impl UnmetExample {
    fn new(unmet: &Unmet, examples: &[Example]) -> Self {
        let example = &examples[unmet.example()];
        let conflicts: Vec<usize> =
            unmet.conflicts().iter().filter_map(|other| examples[*other].line()).collect();
        let lines: Vec<String> = conflicts.iter().map(|line| format!(" line {line}")).collect();
        Self {
            line: example.line(),
            expect: example.expected().map(str::to_owned),
            reason: format!("{}{}", unmet.reason(), lines.join(" and")),
            conflicts,
        }
    }
}

/// Reads a table that must hold at least one example, and gives its text too.
pub(super) fn read_examples(
    brain: &Brain,
    path: &Path,
    files: &Files,
) -> Result<(Source, Vec<Example>), Diagnostics> {
    let table = files.read_text(&Files::tidy(path), MAX_TABLE_BYTES)?;
    let examples = Example::read_all(brain, &table)?;
    if examples.is_empty() {
        let error = Diagnostic::error(table.path(), "this table has no examples");
        return Err(error.with_help("add a row under the header").into());
    }
    Ok((table, examples))
}

pub(super) fn run(options: &Options, files: &Files, output: &mut Output) -> Result<(), Failure> {
    let brain = Brain::load_with(&Files::tidy(&options.brain), |path| files.read(path))?;
    let knobs = options.revision.locks().knobs(&brain, Some(&options.revision.out), files)?;
    let (_, examples) = read_examples(&brain, &options.examples, files)?;
    let fitted = fit(&knobs, &examples)?;

    let summary = FitSummary {
        brain: save_brain(fitted.revision().brain(), &options.revision.out)?,
        examples: examples.len(),
        met_before: examples.iter().filter(|example| example.holds(&brain)).count(),
        met: examples.len() - fitted.unmet().len(),
        changes: fitted.revision().changes().iter().map(ToString::to_string).collect(),
        unmet: fitted.unmet().iter().map(|unmet| UnmetExample::new(unmet, &examples)).collect(),
    };
    output.json_or_text(options.json, &summary)
}

impl fmt::Display for FitSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {} examples hold; {} did before.", self.met, self.examples, self.met_before)?;
        for change in &self.changes {
            writeln!(f, "  {change}")?;
        }
        for unmet in self.unmet.iter().take(MAX_LISTED) {
            let line = unmet.line.unwrap_or(0);
            let expected = unmet.expect.as_deref().unwrap_or("idle");
            writeln!(f, "line {line} expects {expected}: {}", unmet.reason)?;
        }
        if self.unmet.len() > MAX_LISTED {
            writeln!(f, "and {} more, which --json lists", self.unmet.len() - MAX_LISTED)?;
        }
        write!(f, "Wrote {}", self.brain)
    }
}
