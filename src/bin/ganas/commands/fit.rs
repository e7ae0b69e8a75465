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

const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// A *.brain.ron file
    brain: PathBuf,
    /// A CSV file of inputs, with a column `expect` of nodes' paths
    examples: PathBuf,
    #[command(flatten)]
    freedom: Freedom,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

/// What `fit` and `tune` share.
#[derive(clap::Args)]
pub struct Freedom {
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

impl Freedom {
    /// Also makes sure that the result will not land on the original, before the long work.
    pub fn knobs(&self, brain: &Brain) -> Result<Knobs, Diagnostics> {
        let place = |file: &Source| Path::new(file.path()).canonicalize().ok();
        let originals: Vec<_> = brain.files().iter().filter_map(place).collect();
        let is_an_original = |file: &&Source| {
            files::is_shipped(file.path()) || place(file).is_some_and(|place| originals.contains(&place))
        };
        if let Some(file) = self.copy(brain)?.files().iter().find(is_an_original) {
            let error = Diagnostic::error(
                file.path(),
                format!("the result would overwrite {}, which is one of the originals", file.path()),
            );
            return Err(error.with_help("give --out a folder of its own").into());
        }
        let mut knobs = Knobs::of(brain);
        self.lock.iter().try_for_each(|name| knobs.lock(name))?;
        if !self.only.is_empty() {
            knobs.lock_all_but(&self.only.iter().map(String::as_str).collect::<Vec<_>>())?;
        }
        Ok(knobs)
    }

    fn copy(&self, brain: &Brain) -> Result<Brain, Diagnostics> {
        brain.copied_to(
            Some(files::tidy(&self.out)).filter(|folder| !folder.is_empty()).as_deref().unwrap_or("."),
        )
    }

    /// Gives the path of the new brain.
    pub fn write(&self, brain: &Brain) -> Result<String, Diagnostics> {
        let copy = self.copy(brain)?;
        copy.files().iter().try_for_each(Source::save)?;
        Ok(copy.path().to_owned())
    }
}

#[derive(Serialize)]
struct Summary {
    brain: String,
    examples: usize,
    met_before: usize,
    met: usize,
    changes: Vec<String>,
    unmet: Vec<Miss>,
}

#[derive(Serialize)]
struct Miss {
    line: Option<usize>,
    expect: Option<String>,
    reason: String,
    /// Their lines.
    conflicts: Vec<usize>,
}

pub fn read_examples(brain: &Brain, path: &Path) -> Result<(Source, Vec<Example>), Diagnostics> {
    let table = files::read_text(&files::tidy(path), MAX_TABLE_BYTES)?;
    let examples = Example::read_all(brain, &table)?;
    if examples.is_empty() {
        return Err(Diagnostic::error(table.path(), "this table has no examples")
            .with_help("add a row under the header")
            .into());
    }
    Ok((table, examples))
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    let brain = Brain::load_with(&files::tidy(&options.brain), files::read)?;
    let knobs = options.freedom.knobs(&brain)?;
    let (_, examples) = read_examples(&brain, &options.examples)?;
    let fitted = fit(&knobs, &examples)?;
    let miss = |unmet: &Unmet| {
        let example = &examples[unmet.example()];
        let conflicts = unmet.conflicts().iter().filter_map(|other| examples[*other].line());
        let conflicts: Vec<usize> = conflicts.collect();
        let lines: Vec<String> = conflicts.iter().map(|line| format!(" line {line}")).collect();
        Miss {
            line: example.line(),
            expect: example.expected().map(str::to_owned),
            reason: format!("{}{}", unmet.reason(), lines.join(" and")),
            conflicts,
        }
    };
    let summary = Summary {
        brain: options.freedom.write(fitted.revision().brain())?,
        examples: examples.len(),
        met_before: examples.iter().filter(|example| example.holds(&brain)).count(),
        met: examples.len() - fitted.unmet().len(),
        changes: fitted.revision().changes().iter().map(ToString::to_string).collect(),
        unmet: fitted.unmet().iter().map(miss).collect(),
    };
    output.either(options.json, &summary)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {} examples hold; {} did before.", self.met, self.examples, self.met_before)?;
        self.changes.iter().try_for_each(|change| writeln!(f, "  {change}"))?;
        for miss in self.unmet.iter().take(MOST_LISTED) {
            writeln!(
                f,
                "line {} expects {}: {}",
                miss.line.unwrap_or(0),
                miss.expect.as_deref().unwrap_or("idle"),
                miss.reason
            )?;
        }
        if self.unmet.len() > MOST_LISTED {
            writeln!(f, "and {} more, which --json lists", self.unmet.len() - MOST_LISTED)?;
        }
        write!(f, "Wrote {}", self.brain)
    }
}
