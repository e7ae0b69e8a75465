//! `ganas report`

use std::{
    collections::BTreeMap,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use ganas::file::{Diagnostic, MAX_TABLE_BYTES};

use super::Output;
use crate::{
    comparison::{Conclusion, Row, Tally, html},
    failure::Failure,
    files,
};

#[derive(clap::Args)]
pub struct Options {
    /// Files written by `ganas compare --json`
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// Write the result as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// An HTML file, opened before the long work so that a bad path is known at once.
pub struct Page(File, String);

impl Page {
    pub fn create(path: &Path) -> Result<Self, Diagnostic> {
        Ok(Self(files::create_output(path)?, files::tidy(path)))
    }

    pub fn write(mut self, result: &Conclusion) -> Result<(), Diagnostic> {
        let written = self.0.write_all(html::page(result).as_bytes());
        written.map_err(|error| Diagnostic::error(&self.1, format!("cannot write {}: {error}", self.1)))
    }
}

pub fn run(options: &Options, output: &mut Output) -> Result<(), Failure> {
    if options
        .html
        .as_ref()
        .is_some_and(|page| options.shards.iter().any(|shard| files::tidy(shard) == files::tidy(page)))
    {
        return Err(Failure::Usage("--html would overwrite a shard".to_owned()));
    }
    let mut merged: Option<(Tally, String)> = None;
    let mut origins: BTreeMap<u64, String> = BTreeMap::new();
    for path in options.shards.iter().map(files::tidy) {
        let source = files::read_text(&path, MAX_TABLE_BYTES)?;
        for (line, number) in
            source.text().split_inclusive('\n').zip(1..).filter(|(line, _)| !line.trim().is_empty())
        {
            let error = |message: String| source.error_at_line(number, message);
            let row = match Row::parse(line) {
                Ok(row) => row,
                Err(_) if !line.ends_with('\n') && line.starts_with('{') => {
                    eprintln!("warning: {path} ends in an unfinished line, which is left out");
                    continue;
                }
                Err(cause) => {
                    return Err(error(cause)
                        .with_help("a shard is the output of `ganas compare --json`")
                        .into());
                }
            };
            let (tally, first) =
                merged.get_or_insert_with(|| (Tally::new(row.experiment.clone()), path.clone()));
            if row.experiment.fingerprint != tally.experiment().fingerprint {
                let help = "shards merge only if the map, brains, trees, curves, --seconds and Ganas's version are the same";
                return Err(error(format!("this shard was made from other files or settings than {first}"))
                    .with_help(help)
                    .into());
            } else if !row.fits(tally.experiment()) {
                return Err(error("this row has been altered".to_owned())
                    .with_help("make the shard again")
                    .into());
            } else if let Some(other) = origins.insert(row.seed, path.clone()) {
                let help =
                    "counting a seed twice would overstate the evidence; give each shard its own --seeds";
                return Err(error(format!("the seed {} is a duplicate of one in {other}", row.seed))
                    .with_help(help)
                    .into());
            }
            tally.add(row);
        }
    }
    let Some((tally, _)) = merged else {
        let error = Diagnostic::error(&files::tidy(&options.shards[0]), "the shards have no finished rows");
        return Err(error.with_help("make one with `ganas compare MAP --json`").into());
    };
    let result = tally.conclude();
    options.html.as_deref().map(|path| Page::create(path)?.write(&result)).transpose()?;
    if options.json { output.json(&result) } else { output.line(result) }
}
