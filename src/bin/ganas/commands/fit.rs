//! `ganas fit`

use std::{
    fmt,
    path::{Path, PathBuf},
};

use ganas::{
    brain::Brain,
    file::{Diagnostic, Diagnostics, MAX_TABLE_BYTES, Source},
    tune::{Example, Knobs, Unmet, fit},
};
use serde::Serialize;

use super::Output;
use crate::{failure::Failure, files};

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
pub struct RevisionOptions {
    /// The folder for the new brain, and a copy of all that it names
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Leave a node, by its path, or a curve file, by its name, as it is
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub lock: Vec<String>,
    /// Change only these nodes and curve files
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,
}

impl RevisionOptions {
    /// The parts of a brain that may change. It also checks the output folder, so that a mistake shows before the long work.
    pub fn knobs(&self, brain: &Brain) -> Result<Knobs, Diagnostics> {
        self.check_originals_are_safe(brain)?;
        let mut knobs = Knobs::of(brain);
        for name in &self.lock {
            knobs.lock(name)?;
        }
        if !self.only.is_empty() {
            let names: Vec<&str> = self.only.iter().map(String::as_str).collect();
            knobs.lock_all_but(&names)?;
        }
        Ok(knobs)
    }

    fn check_originals_are_safe(&self, brain: &Brain) -> Result<(), Diagnostics> {
        let real_path = |file: &Source| Path::new(file.path()).canonicalize().ok();
        let originals: Vec<PathBuf> = brain.files().iter().filter_map(real_path).collect();
        for file in self.copy(brain)?.files() {
            let path = file.path();
            if files::is_shipped(path) || real_path(file).is_some_and(|real| originals.contains(&real)) {
                let message = format!("the result would overwrite {path}, which is one of the originals");
                return Err(Diagnostic::error(path, message)
                    .with_help("give --out a folder of its own")
                    .into());
            }
        }
        Ok(())
    }

    /// The brain with all its files in the output folder. Nothing is written yet.
    fn copy(&self, brain: &Brain) -> Result<Brain, Diagnostics> {
        let folder = files::tidy(&self.out);
        brain.copied_to(if folder.is_empty() { "." } else { &folder })
    }

    /// Saves the brain and its files in the output folder, and gives its new path.
    pub fn write(&self, brain: &Brain) -> Result<String, Diagnostics> {
        let copy = self.copy(brain)?;
        for file in copy.files() {
            file.save()?;
        }
        Ok(copy.path().to_owned())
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
pub fn read_examples(brain: &Brain, path: &Path) -> Result<(Source, Vec<Example>), Diagnostics> {
    let table = files::read_text(&files::tidy(path), MAX_TABLE_BYTES)?;
    let examples = Example::read_all(brain, &table)?;
    if examples.is_empty() {
        let error = Diagnostic::error(table.path(), "this table has no examples");
        return Err(error.with_help("add a row under the header").into());
    }
    Ok((table, examples))
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let brain = Brain::load_with(&files::tidy(&options.brain), files::read)?;
    let knobs = options.revision.knobs(&brain)?;
    let (_, examples) = read_examples(&brain, &options.examples)?;
    let fitted = fit(&knobs, &examples)?;

    let summary = FitSummary {
        brain: options.revision.write(fitted.revision().brain())?,
        examples: examples.len(),
        met_before: examples.iter().filter(|example| example.holds(&brain)).count(),
        met: examples.len() - fitted.unmet().len(),
        changes: fitted.revision().changes().iter().map(ToString::to_string).collect(),
        unmet: fitted.unmet().iter().map(|unmet| UnmetExample::new(unmet, &examples)).collect(),
    };
    output.either(options.json, &summary)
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
