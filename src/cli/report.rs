//! `report`

use std::path::PathBuf;

use super::{
    Catalog, Failure,
    output::{Output, OutputFile},
};
use crate::{
    file::MAX_TABLE_BYTES,
    scenario::{Comparison, Files},
};

#[derive(clap::Args)]
pub struct Options {
    /// Files written by `compare --json`
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// Write the result as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options, catalog: &dyn Catalog, output: &mut Output) -> Result<(), Failure> {
    let paths: Vec<String> = options.shards.iter().map(Files::tidy).collect();
    if options.html.as_ref().is_some_and(|page| paths.contains(&Files::tidy(page))) {
        return Err(Failure::Usage("--html would overwrite a shard".to_owned()));
    }
    let files = catalog.files();
    let mut comparison =
        Comparison::from_shards(paths.iter().map(|path| files.read_text(path, MAX_TABLE_BYTES)))?;
    for warning in comparison.warnings().iter() {
        eprintln!("warning: {}", warning.message());
    }
    if let Some(path) = &options.html {
        comparison.add_section(|sample| catalog.page_section(sample));
        OutputFile::create(path)?.write(&comparison.page())?;
    }
    output.json_or_text(options.json, &comparison)
}
